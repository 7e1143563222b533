//! The syntax that OBJ and MTL share.

use crate::error::{Fault, quoted};

/// Hands `each` the keyword of every statement, in lower case, and the rest of it. A fault gains
/// the number of its line.
pub(super) fn statements(
    text: &str,
    mut each: impl FnMut(&str, &str) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (mut statement, mut keyword) = (String::new(), String::new());
    let lines = text.lines().flat_map(|line| line.split('\r')).chain([""]);
    for (number, line) in (1..).zip(lines) {
        // A name may hold a `#`, as in `Material#25`, and 3ds Max writes `Material #25`.
        let names_something = line.contains("mtl") || line.contains("map_");
        let line = line.split('#').next().filter(|_| !names_something).unwrap_or(line).trim();
        if let Some(start) = line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            statement.extend([start, " "]);
            continue;
        }
        statement.push_str(line);
        let (first, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        first.clone_into(&mut keyword);
        keyword.make_ascii_lowercase();
        each(&keyword, rest.trim()).map_err(|fault| fault.within(format!("line {number}")))?;
        statement.clear();
    }
    Ok(())
}

/// The first `N` numbers of `text`. It must have `least`, and the rest are 0.
pub(super) fn numbers<const N: usize>(text: &str, least: usize) -> Result<[f32; N], Fault> {
    let (mut all, mut words) = ([0.0; N], text.split_whitespace());
    for (index, slot) in all.iter_mut().enumerate() {
        match words.next().map(|word| (word, word.trim_matches('"').parse::<f32>())) {
            Some((_, Ok(number))) if number.is_finite() => *slot = number,
            Some((word, _)) => {
                return Err(Fault::Invalid(format!("{} is not a finite number", quoted(word))));
            }
            None if index < least => {
                return Err(Fault::Invalid(format!(
                    "there are {index} numbers where {least} are needed"
                )));
            }
            None => break,
        }
    }
    Ok(all)
}
