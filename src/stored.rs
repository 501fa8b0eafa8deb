//! What the sidecar index and the footer cache share: a versioned, checksummed frame around postcard data.

use serde::{Deserialize, Serialize, Serializer};

use crate::error::{ensure, error};
use crate::{Result, limits, memory};

/// A stored format. Its frame is 8 bytes of magic, a version, the body's CRC-32C and length, and then the body.
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    /// The version that is written. Every one from 1 up to it is read.
    pub(crate) version: u32,
    pub(crate) max_body_bytes: u64,
}

/// What a file's first bytes say of it. Only one that is `Readable` may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recognized {
    /// It is not of this format.
    Foreign,
    /// It is of a version that this release reads, though it may be damaged.
    Readable,
    /// A later release wrote it.
    Newer,
}

/// Bytes in a frame before its body.
pub(crate) const HEAD_BYTES: usize = 24;

impl Format {
    /// Makes a frame whose body `write` appends.
    pub(crate) fn frame(&self, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Vec<u8>> {
        let mut frame = vec![0; HEAD_BYTES];
        write(&mut frame)?;
        let (head, body) = frame.split_at_mut(HEAD_BYTES);
        self.check_size(body.len() as u64)?;
        head[..8].copy_from_slice(&self.magic);
        head[8..12].copy_from_slice(&self.version.to_le_bytes());
        head[12..16].copy_from_slice(&crc32c::crc32c(body).to_le_bytes());
        head[16..].copy_from_slice(&(body.len() as u64).to_le_bytes());
        Ok(frame)
    }

    /// What a file is, from its first [`HEAD_BYTES`].
    pub(crate) fn recognize(&self, head: &[u8]) -> Recognized {
        match head.strip_prefix(&self.magic).map(<[u8]>::first_chunk) {
            None => Recognized::Foreign,
            Some(Some(&version)) if u32::from_le_bytes(version) > self.version => Recognized::Newer,
            Some(_) => Recognized::Readable,
        }
    }

    /// The version of the frame that `bytes` start with, if it is one that this release reads.
    pub(crate) fn version_of(&self, bytes: &[u8]) -> Result<u32> {
        let name = self.name;
        ensure!(bytes.len() >= HEAD_BYTES && bytes.starts_with(&self.magic), Corrupt, "it is not a pqskip {name}");
        let version = u32::from_le_bytes(field(bytes, 8));
        ensure!(
            (1..=self.version).contains(&version),
            Unsupported,
            "the {name} has format version {version}, and this release reads up to version {}",
            self.version
        );
        Ok(version)
    }

    /// The length of the whole frame that `bytes` start with, from its head alone.
    pub(crate) fn frame_length(&self, bytes: &[u8]) -> Result<u64> {
        self.version_of(bytes)?;
        let body_bytes = u64::from_le_bytes(field(bytes, 16));
        self.check_size(body_bytes)?;
        Ok(HEAD_BYTES as u64 + body_bytes)
    }

    /// The checked body of the frame that `bytes` start with.
    pub(crate) fn body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let length = self.frame_length(bytes)?;
        ensure!(length <= bytes.len() as u64, Corrupt, "the {} is cut short", self.name);
        let body = &bytes[HEAD_BYTES..length as usize];
        let intact = crc32c::crc32c(body) == u32::from_le_bytes(field(bytes, 12));
        ensure!(intact, Corrupt, "the {} is damaged: its checksum does not match", self.name);
        Ok(body)
    }

    fn check_size(&self, body_bytes: u64) -> Result<()> {
        limits::check(&format!("the size of the {}", self.name), body_bytes, self.max_body_bytes)
    }
}

fn field<const N: usize>(head: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| head[offset + index])
}

/// Appends a value.
pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    postcard::serialize_with_flavor(value, Appending(bytes)).map_err(|cause| match cause {
        postcard::Error::SerializeBufferFull => error!(OutOfMemory, "cannot allocate more than {} bytes", bytes.len()),
        _ => error!(InvalidArgument, "cannot encode a value: {cause}"),
    })
}

/// For `serialize_with`. It stores what serde would, in one copy and not a byte at a time.
pub(crate) fn in_one_piece<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Unlike postcard's own output to a vector, this one survives a failed allocation.
struct Appending<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appending<'_> {
    type Output = ();

    // One copy, and not one for each field.
    #[inline(never)]
    fn try_extend(&mut self, more: &[u8]) -> postcard::Result<()> {
        memory::extend(self.0, more).map_err(|_| postcard::Error::SerializeBufferFull)
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Reads a value, and gives the bytes that follow it.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<(T, &'a [u8])> {
    postcard::take_from_bytes(bytes).map_err(|cause| error!(Corrupt, "stored data does not decode: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_up_to_its_own_is_read() {
        let format = |version| Format { name: "sample", magic: *b"PQSKIPXX", version, max_body_bytes: 1 };
        let frame = |version| format(version).frame(|body| append(body, &7u8)).unwrap();
        for version in [1, 2] {
            let frame = frame(version);
            assert_eq!(format(2).recognize(&frame), Recognized::Readable);
            assert_eq!((format(2).version_of(&frame), format(2).body(&frame)), (Ok(version), Ok(&[7][..])));
        }
        assert_eq!(format(2).recognize(&frame(3)), Recognized::Newer);
        assert_eq!(format(2).body(&frame(3)).unwrap_err().kind(), crate::ErrorKind::Unsupported);
        assert_eq!(format(2).recognize(b"PQSKIPXX"), Recognized::Readable);
        assert_eq!(format(2).recognize(b"PQSKIPYY\x01\0\0\0"), Recognized::Foreign);
    }
}
