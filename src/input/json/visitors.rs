//! The serde plumbing under [`super::Node`]: it hands out a value's children as raw text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Calls `visit` with each key and value of `object`, and checks the syntax of all of it.
pub fn each_field<'a>(
    object: &'a str,
    visit: impl FnMut(&[u8], &'a str),
) -> serde_json::Result<()> {
    struct Fields<F>(F);

    impl<'a, F: FnMut(&[u8], &'a str)> Visitor<'a> for Fields<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
            while let Some((Bytes(key), value)) = map.next_entry::<_, &RawValue>()? {
                self.0(&key, value.get());
            }
            Ok(())
        }
    }

    let mut deserializer = serde_json::Deserializer::from_str(object);
    deserializer.deserialize_map(Fields(visit))?;
    deserializer.end()
}

/// Calls `visit` with each element of a well-formed `array`, until it fails.
pub fn each_element<'a, E>(
    array: &'a str,
    mut visit: impl FnMut(usize, &'a str) -> Result<(), E>,
) -> Result<(), E> {
    struct Elements<F>(F);

    impl<'a, F: FnMut(usize, &'a str) -> bool> Visitor<'a> for Elements<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
            let mut index = 0;
            while elements.next_element::<&RawValue>()?.is_some_and(|raw| self.0(index, raw.get()))
            {
                index += 1;
            }
            Ok(())
        }
    }

    let mut fault = None;
    let keep_going = |index, text| visit(index, text).map_err(|error| fault = Some(error)).is_ok();
    // The array is well formed, so serde can only object to our stopping early.
    let _ = serde_json::Deserializer::from_str(array).deserialize_seq(Elements(keep_going));
    fault.map_or(Ok(()), Err)
}

/// A string as bytes: unlike `String`, this accepts a lone surrogate.
pub struct Bytes<'a>(pub Cow<'a, [u8]>);

impl<'a> Deserialize<'a> for Bytes<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;

        impl<'a> Visitor<'a> for Text {
            type Value = Bytes<'a>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_borrowed_bytes<E: de::Error>(self, bytes: &'a [u8]) -> Result<Bytes<'a>, E> {
                Ok(Bytes(Cow::Borrowed(bytes)))
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Bytes<'a>, E> {
                Ok(Bytes(Cow::Owned(bytes.to_vec())))
            }
        }

        deserializer.deserialize_bytes(Text)
    }
}
