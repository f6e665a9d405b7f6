//! For `#[serde(with)]`: bytes as Base64. In JSON, a list of numbers is several times as long.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer>(bytes: &[u8], target: S) -> Result<S::Ok, S::Error> {
    BASE64_STANDARD.encode(bytes).serialize(target)
}

pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(source)?).map_err(Error::custom)
}

pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &Option<Vec<u8>>, target: S) -> Result<S::Ok, S::Error> {
        bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)).serialize(target)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Vec<u8>>, D::Error> {
        let text = Option::<String>::deserialize(source)?;
        text.map(|text| BASE64_STANDARD.decode(text)).transpose().map_err(Error::custom)
    }
}
