//! `patterns`: the built-in ones.

use super::console;
use super::outcome::{Outcome, Status};
use crate::Pattern;
use crate::report::{columns, json_line};

pub fn list(json: bool) -> Outcome {
    let row = |name: &str| Some([name.to_owned(), Pattern::builtin(name)?.comments().join(" ")]);
    let rows: Vec<[String; 2]> = Pattern::builtin_names().filter_map(row).collect();
    console::print(|out| match json {
        true => rows.iter().try_for_each(|[name, text]| {
            json_line(&serde_json::json!({ "name": name, "description": text }), out)
        }),
        false => columns::write_columns(&rows, out),
    })?;
    Ok(Status::Done)
}
