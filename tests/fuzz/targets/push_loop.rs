//! Any sequence of calls on a decoder, by a host whose bytes are true.

use pqskip::dataset::{Dataset, FileEntry, SidecarCheck};
use pqskip::footer::Footer;
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::Verdicts;
use pqskip::push::{Decoder, Range, ReadOptions, Step};
use pqskip::{Bytes, ErrorKind};

use super::host::{self, FOOTER, SAMPLE, SIDECAR, TAGS};

/// The first bytes choose the decoder and its options; each six after them are a call.
pub(super) fn run(input: &[u8]) {
    let Some((&[kind, cost, guess, in_flight], calls)) = input.split_first_chunk() else { return };
    let mut options = ReadOptions::default();
    [options.request_cost, options.footer_guess, options.max_bytes_in_flight] =
        [cost, guess, in_flight].map(|bits| u64::MAX.checked_shr(u32::from(bits % 65)).unwrap_or(0));
    let by_user = Predicate::compare("user_id", Comparison::Equal, 424_242);
    let predicate = Predicate::or([by_user, Predicate::contains("message", "segfault")]).unwrap();
    let listing = || {
        let mut entries = ["a", "b"].map(|name| FileEntry::new(name, SAMPLE.len() as u64, TAGS));
        entries.iter_mut().for_each(|entry| entry.sidecar_size = Some(SIDECAR.len() as u64));
        Dataset::decoder(entries.into(), None, &options).unwrap()
    };
    // With no failed range the verdicts are always the same; with one, they keep at least as much.
    let judge = |verdicts: &Verdicts, has_failed: bool| {
        assert!([2, 3, 6].iter().all(|&group| verdicts.row_groups()[group].keeps()));
        assert!(has_failed || *verdicts == host::prune_sample(&predicate, &SIDECAR));
    };
    match kind % 5 {
        0 => drive(Footer::decoder(SAMPLE.len() as u64, &options), calls, |footer, _| {
            assert_eq!(footer.hash(), FOOTER.hash());
        }),
        1 => drive(FOOTER.row_group(5).unwrap().filter_decoder(1).unwrap(), calls, |filter, _| {
            assert_eq!(
                filter.unwrap().bitset(),
                FOOTER.row_group(5).unwrap().read_filter(1, SAMPLE).unwrap().unwrap().bitset()
            );
        }),
        2 => drive(host::prune_decoder(&predicate, &SIDECAR, &options), calls, |all, failed| judge(&all, failed)),
        3 => drive(listing(), calls, |dataset, has_failed| assert!(has_failed || dataset.row_count() == 3200)),
        _ => {
            let decoder =
                host::run(listing(), &sources()).unwrap().prune_decoder(&predicate, SidecarCheck::WithTags, &options);
            drive(decoder, calls, |files, failed| files.into_iter().for_each(|file| judge(&file.unwrap(), failed)));
        }
    }
}

fn sources() -> [Bytes; 2] {
    [SAMPLE, SIDECAR.clone()]
}

/// Makes the calls, then runs the decoder to its end. `judge` gets the result, and whether any range was failed.
fn drive<T>(mut decoder: Decoder<T>, calls: &[u8], judge: impl FnOnce(T, bool)) {
    let (sources, mut needed, mut has_failed) = (sources(), Vec::new(), false);
    for &[call, pick, a, b, c, d] in calls.as_chunks().0 {
        let (start, length) = (u64::from(u16::from_le_bytes([a, b])), u64::from(u16::from_le_bytes([c, d])));
        let asked = needed.get(usize::from(pick) % needed.len().max(1)).copied();
        let range = match (call / 4 % 4, asked) {
            (0, Some(range)) => range,
            (1, Some(range @ Range { offset, .. })) => Range { offset: offset + start % range.length, length, ..range },
            (2, Some(range @ Range { offset, .. })) => Range { offset: offset.saturating_sub(start), length, ..range },
            _ => Range { source: u64::from(pick % 5), offset: start * 2, length },
        };
        let source = &sources[range.source as usize % 2];
        let end = source.len().min((range.offset + range.length) as usize);
        let bytes = source.slice(end.min(range.offset as usize)..end);
        match call % 4 {
            0 => match decoder.decode() {
                Ok(Step::Need(ranges)) => {
                    assert!(matches!(decoder.decode(), Ok(Step::Need(again)) if again == ranges && !again.is_empty()));
                    needed = ranges;
                }
                Ok(Step::Ready(result)) => return judge(result, has_failed),
                Ok(Step::Finished) => panic!("it finished without a result"),
                Err(_) => break,
            },
            1 if call >= 192 => has_failed |= decoder.fail(range, "refused").is_ok(),
            _ => {
                let is_short = bytes.len() as u64 != range.length;
                assert!(decoder.push(range, bytes).is_err() || !is_short);
            }
        }
    }
    match host::run(decoder, &sources) {
        Ok(result) => judge(result, has_failed),
        Err(error) => assert!(has_failed && error.kind() == ErrorKind::ReadFailed, "{error}"),
    }
}

pub(super) fn seeds(_: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let calls = [0, 2, 0, 6, 10, 0, 193, 14, 0].map(|call| [call, 0, 9, 0, 40, 1]);
    (0..5).map(|kind| [&[kind, 64, 55, 55], calls.as_flattened()].concat()).collect()
}
