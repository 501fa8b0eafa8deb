//! Reads stored lists. Their items are larger in memory than stored, and serde's own `Vec` aborts if memory runs out.

use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, de};

use crate::memory;

pub(super) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut stored: A) -> Result<Vec<T>, A::Error> {
            // Postcard gives no hint that is larger than the bytes that are left.
            let mut items =
                memory::with_capacity(stored.size_hint().unwrap_or(0).min(4096)).map_err(de::Error::custom)?;
            while let Some(item) = stored.next_element()? {
                memory::push(&mut items, item).map_err(de::Error::custom)?;
            }
            Ok(items)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}

/// Bytes in one piece, where serde would take them one by one.
pub(super) mod bytes {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        crate::memory::copy(<&[u8]>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
