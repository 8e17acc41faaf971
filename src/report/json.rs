//! JSON lines, with numbers of any size.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

/// A JSON number that keeps its digits, however many there are.
///
/// serde_json can do that too, but only through a feature that changes it for every other user in the same program.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Number(Box<RawValue>);

impl Number {
    pub fn as_str(&self) -> &str {
        self.0.get()
    }

    pub fn is_zero(&self) -> bool {
        self.0.get() == "0"
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.get())
    }
}

/// An integer in full digits.
pub fn number(value: &impl Display) -> Number {
    Number(RawValue::from_string(value.to_string()).expect("an integer prints as a JSON number"))
}

/// Reads a float exactly, which serde_json by itself does not promise.
pub(super) fn exact_float<'de, D: Deserializer<'de>>(text: D) -> Result<Option<f64>, D::Error> {
    Option::<Number>::deserialize(text)?
        .map(|number| number.0.get().parse().map_err(D::Error::custom))
        .transpose()
}

pub fn digits(value: &Option<impl Display>) -> Option<String> {
    value.as_ref().map(ToString::to_string)
}

/// Each field of an object, as its JSON text.
pub(super) fn fields(object: &impl Serialize) -> io::Result<BTreeMap<String, Box<RawValue>>> {
    Ok(serde_json::from_str(&serde_json::to_string(object)?)?)
}

pub fn json_line(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
