//! The rules file.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use toml::{Table, Value};

use super::{Rule, Rules, Target};
use crate::error::{Fault, quoted};
use crate::tiled::syntax::{parse_flag, parse_number};
use crate::{Error, Loader, limits};

impl Loader<'_> {
    /// Reads a rules file.
    ///
    /// # Errors
    /// It is missing or not TOML, its `version` is not 1, or it has an unknown key or a bad value.
    pub fn rules(&mut self, path: impl AsRef<Path>) -> Result<Rules, Error> {
        self.read_text(path.as_ref(), None, |file| {
            let mut text = String::new();
            let mut file = file.take(limits::RULES_BYTES.max() + 4);
            let outcome = file.read_to_string(&mut text);
            limits::RULES_BYTES.check(limits::RULES_BYTES.max() + 4 - file.limit())?;
            outcome.map_err(Fault::invalid)?;
            parse(&text).map_err(Fault::Invalid)
        })
    }

    /// Reads the rules file beside a map, `level.trompe.toml` for `level.tmx`. If there is none,
    /// there are no rules, and [`files`](Self::files) still lists it.
    ///
    /// # Errors
    /// As for [`rules`](Self::rules).
    pub fn rules_beside(&mut self, map: impl AsRef<Path>) -> Result<Rules, Error> {
        let found = self.optional(&map.as_ref().with_extension("trompe.toml"));
        found.map_or_else(|| Ok(Rules::new()), |path| self.rules(path))
    }
}

/// Reads the text of a rules file.
impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text).map_err(Error::Rule)
    }
}

fn parse(text: &str) -> Result<Rules, String> {
    let file: Table =
        text.parse().map_err(|error: toml::de::Error| error.to_string().trim_end().to_owned())?;
    // First, because the keys of a later version are bound to be unknown.
    match members(&file).find(|(key, _)| key == "version").map(|(_, value)| scalar(value)) {
        Some(version) if parse_number(&version) == Some(1.0) => {}
        Some(other) => return Err(format!("`version` is {other}, but only version 1 is known")),
        None => return Err("`version = 1` is missing from the top".to_owned()),
    }
    let mut rules = Rules::new();
    for (key, value) in members(&file) {
        match key.as_str() {
            "version" => {}
            "guess" => {
                rules.guesses = parse_flag(&scalar(value)).ok_or("`guess` is not true or false")?
            }
            "layer" | "tiles" => {
                for (number, table) in (1..).zip(items(value)) {
                    let place = |cause| format!("[[{key}]] number {number}: {cause}");
                    rules.entries.extend(entries(&key, table).map_err(place)?);
                }
            }
            _ => {
                return Err(format!(
                    "unknown key {}; the keys are version, guess, layer, tiles",
                    quoted(&key)
                ));
            }
        }
    }
    // A rule for some tiles is the more particular, so it wins.
    rules.entries.sort_by_key(|(target, _)| matches!(target, Target::Tiles(_)));
    Ok(rules)
}

/// The rules of one `[[layer]]` or `[[tiles]]` table.
fn entries(kind: &str, table: &Value) -> Result<Vec<(Target, Rule)>, String> {
    let subject = if kind == "layer" { "name" } else { "ids" };
    let (mut rule, mut targets) = (Rule::default(), Vec::new());
    for (key, value) in members(table.as_table().ok_or("it is not a table")?) {
        if key != subject {
            rule = rule.with(&key, &scalar(value))?;
        } else if kind == "layer" {
            targets.extend(items(value).iter().map(scalar).map(Target::Layers));
        } else {
            for list in items(value).iter().map(scalar) {
                for part in list.split(',') {
                    let wrong = || {
                        format!("`ids` has {}, not an id or a range such as 40-47", quoted(part))
                    };
                    targets.push(Target::Tiles(range(part).ok_or_else(wrong)?));
                }
            }
        }
    }
    if targets.is_empty() {
        return Err(format!("`{subject}` is missing"));
    }
    Ok(targets.into_iter().map(|target| (target, rule)).collect())
}

fn range(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|ids| !ids.is_empty())
}

fn members(table: &Table) -> impl Iterator<Item = (String, &Value)> {
    table.iter().map(|(key, value)| (key.to_lowercase(), value))
}

/// The items of an array, or a value on its own.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A value as text, so that `2` and `"2"` read alike.
fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(flag) => flag.to_string(),
        other => format!("<{}>", other.type_str()),
    }
}
