//! Many patterns, one to a line: as a table or as CSV.

use super::columns::write_columns;
use super::facts::Facts;
use super::json::{Number, digits, fields};
use super::text::inert;
use std::io::{self, Write};

/// Fields of the JSON line.
const CSV_COLUMNS: &str = "file,name,author,rule,fate,start,period,dx,dy,speed,direction,population,width,height,lifespan,\
final_population,min_population,max_population,mod,symmetry,heat,temperature,volatility,strict_volatility,\
growth_per_period,apgcode,source,kind,rotor_cells,stator_cells,peak_population,peak_generation,rule_min,rule_max,\
totalistic_rule_min,totalistic_rule_max,growth_degree,growth_coefficient";

pub fn write_csv_header(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{CSV_COLUMNS}")
}

pub fn write_csv(entries: &[Facts], out: &mut impl Write) -> io::Result<()> {
    let row = |facts: &Facts| {
        let line = fields(facts)?;
        Ok(CSV_COLUMNS.split(',').map(move |column| {
            match line.get(column).map_or("null", |value| value.get()) {
                "null" => String::new(),
                value => {
                    serde_json::from_str(value).map_or_else(|_| value.into(), |text: String| inert(&text))
                }
            }
        }))
    };
    write_csv_rows(entries.iter().map(row), out)
}

pub(crate) fn write_csv_rows(
    rows: impl Iterator<Item = io::Result<impl IntoIterator<Item = String>>>,
    out: &mut impl Write,
) -> io::Result<()> {
    // In memory first, so that a closed pipe keeps its own kind of error.
    let mut text = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    for row in rows {
        text.write_record(row?)?;
    }
    text.flush()?;
    out.write_all(text.get_ref())
}

/// A column that a table has only when it is sorted by it: its heading, and its value for an entry.
pub type Extra = (&'static str, fn(&Facts) -> Option<&Number>);

pub fn write_table(entries: &[Facts], extra: Option<Extra>, out: &mut impl Write) -> io::Result<()> {
    let text = |number: &Option<Number>| digits(number).unwrap_or_default();
    let with_extra = |row: [String; 8], cell: Option<String>| {
        let mut row = Vec::from(row);
        row.splice(1..1, cell);
        row
    };
    let row = |facts: &Facts| {
        let usual = [
            facts.place().to_string(),
            match &*text(&facts.fate.start) {
                "" | "0" => facts.fate.fate.to_string(),
                start => format!("{} from {start}", facts.fate.fate),
            },
            text(&facts.fate.period),
            facts.speed_in_words().unwrap_or_default(),
            text(&facts.population),
            format!("{} x {}", text(&facts.width), text(&facts.height)),
            facts.rule.clone(),
            facts.name.clone().unwrap_or_default(),
        ];
        with_extra(usual, extra.map(|(_, value)| text(&value(facts).cloned())))
    };
    let heading = ["file", "fate", "period", "speed", "cells", "box", "rule", "name"].map(String::from);
    let heading = with_extra(heading, extra.map(|(heading, _)| heading.into()));
    write_columns(&Vec::from_iter(std::iter::once(heading).chain(entries.iter().map(row))), out)
}
