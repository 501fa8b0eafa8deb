//! Seeded log text.

use rand::prelude::*;

const SERVICES: [&str; 6] = ["auth", "checkout", "inventory", "gateway", "mail", "recommendations"];

/// Lines end to end, as an Arrow string array holds them.
pub(crate) struct Column {
    pub(crate) data: Vec<u8>,
    pub(crate) offsets: Vec<i32>,
}

impl Column {
    /// Lines from a few templates. With `unique_ids`, most carry an id that occurs nowhere else; without, ids come
    /// from a pool of 1,000.
    pub(crate) fn generate(rows: usize, unique_ids: bool) -> Self {
        let mut rng = StdRng::seed_from_u64(1);
        let pool: Vec<u64> = (0..1000).map(|_| rng.random()).collect();
        let mut column = Self { data: Vec::new(), offsets: vec![0] };
        for _ in 0..rows {
            let id = if unique_ids { rng.random() } else { pool[rng.random_range(0..pool.len())] };
            column.data.extend(line(id, &mut rng).bytes());
            column.offsets.push(column.data.len().try_into().unwrap());
        }
        column
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.offsets.windows(2).map(|pair| &self.data[pair[0] as usize..pair[1] as usize])
    }
}

fn line(id: u64, rng: &mut StdRng) -> String {
    let service = SERVICES[rng.random_range(0..SERVICES.len())];
    let mut below = |limit: u32| rng.random_range(0..limit);
    match below(10) {
        0..4 => {
            let status = [200, 200, 201, 302, 403, 503][below(6) as usize];
            format!(
                "INFO POST /{service}/items/{} -> {status} in {}ms span={:012x}",
                id % 500_000,
                below(700),
                id >> 16
            )
        }
        4..6 => format!("DEBUG job J{:08} taken by thread {} of the {service} pool", id % 100_000_000, below(32)),
        6..8 => format!(
            "WARN slow reply from 172.16.{}.{} port {}, queue depth {}",
            below(16),
            below(256),
            id as u16,
            below(200)
        ),
        8 => format!("INFO evicted entry user:{:010x} from the {service} cache", id >> 24),
        _ => format!("ERROR ConnectionResetException in {service}: will try again in {} s", below(60)),
    }
}
