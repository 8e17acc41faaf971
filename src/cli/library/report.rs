//! `library report`: a gallery of the entries that match.

use super::conditions::Conditions;
use super::error::CommandError;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, input, output, signals};
use crate::library::query::Found;
use crate::library::{Library, Original, stem};
use crate::picture::{Picture, Viewport};
use crate::report::gallery::{self, Card, Download, SIGNATURE};
use crate::report::json_line;
use crate::report::text::harmless;
use crate::{Budget, Format, Pattern, Rule, Stopped};
use clap::Args;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use twox_hash::XxHash3_128;

const PICTURE_PIXELS: u32 = 240;
/// Longer RLE is only linked to.
const MAX_SHOWN_BYTES: usize = 8 << 10;
/// A pattern with more cells than this is saved as macrocell, and not as RLE.
const MAX_RLE_CELLS: u32 = 1_000_000;
/// The folder beside the page that has its pictures and patterns.
const FILES: &str = "files";

#[derive(Args)]
pub struct Options {
    /// The folder to write into; only the index.html of an earlier report is overwritten
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
    /// The heading of the page
    #[arg(long, value_name = "TEXT", default_value = "Patterns")]
    title: String,
    #[command(flatten)]
    conditions: Conditions,
}

/// A file is named by its content, so no two entries clash and no name needs escaping. Returns the link to it.
fn save(folder: &Path, bytes: &[u8], extension: &str) -> Result<String, Failure> {
    let link = format!("{FILES}/{:032x}.{extension}", XxHash3_128::oneshot(bytes));
    if !folder.join(&link).exists() {
        output::save(&folder.join(&link), |out| out.write_all(bytes))?;
    }
    Ok(link)
}

fn draw(pattern: &Pattern, budget: &Budget) -> io::Result<Vec<u8>> {
    let view =
        Viewport::fit(&pattern.bounds_with_walls().unwrap_or_default(), [PICTURE_PIXELS - 3; 2]).padded(1);
    let mut png = Vec::new();
    Picture::of_pattern(pattern, &view, budget)?
        .write_png(view.fitted_scale(PICTURE_PIXELS - 1), &mut png)?;
    Ok(png)
}

/// Gives the card its picture and its files.
fn illustrate(card: &mut Card, original: &Original, folder: &Path, budget: &Budget) -> Result<(), Failure> {
    let file = Path::new(&card.facts.file);
    let pattern = original.read(budget).map_err(|error| input::unreadable(file, &error))?;
    let png = draw(&pattern, budget).map_err(|error| Failure::of_write(file, error))?;
    card.picture = Some(save(folder, &png, "png")?);
    let is_small = pattern.population() <= MAX_RLE_CELLS.into()
        && pattern.bounds_with_walls().is_none_or(|bounds| bounds.width.max(bounds.height).bits() < 31);
    let (format, extension) = if is_small { (Format::Rle, "rle") } else { (Format::Macrocell, "mc") };
    let (bytes, _memory) = output::in_memory(file, &pattern, format, budget)?;
    card.rle = (is_small && bytes.len() <= MAX_SHOWN_BYTES).then(|| String::from_utf8_lossy(&bytes).into());
    let rule = original.rule_text.as_ref().zip(Rule::table_name_in(&card.facts.rule));
    let rule = rule.map(|(text, name)| (text.as_bytes(), name, "rule"));
    for (bytes, name, extension) in [(&bytes[..], stem(&card.facts.file), extension)].into_iter().chain(rule)
    {
        card.downloads
            .push(Download { link: save(folder, bytes, extension)?, name: format!("{name}.{extension}") });
    }
    Ok(())
}

fn vet_page(page: &Path) -> Result<(), Failure> {
    let mut start = Vec::new();
    match File::open(page).and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start)) {
        Ok(_) if start != SIGNATURE.as_bytes() => {
            Err(Failure::of_file(page, "this is not an earlier report, so it is not overwritten"))
        }
        _ => Ok(()),
    }
}

impl Options {
    /// An entry that cannot be drawn still gets a card with its facts.
    fn write_page(
        &self,
        library: &Library,
        ids: &[i64],
        status: &mut Status,
        out: &mut impl Write,
    ) -> io::Result<()> {
        gallery::write_start(&self.title, out)?;
        for entry in library.entries(ids) {
            let Found { id, facts } = entry.map_err(io::Error::other)?;
            let mut card =
                Card { facts, comments: library.comments(id).map_err(io::Error::other)?, ..Card::default() };
            let original = library.original(id).map_err(io::Error::other)?;
            let illustrated = illustrate(&mut card, &original, &self.to, &self.conditions.budget());
            if signals::was_received() {
                return Err(Stopped::Cancelled.into());
            }
            *status = illustrated.map_or_else(Failure::report, |()| Status::Done).max(*status);
            gallery::write_card(&card, out)?;
        }
        gallery::write_end(out)
    }
}

pub(super) fn report(path: &Path, options: &Options, json: bool) -> Result<Status, CommandError> {
    let page = options.to.join("index.html");
    vet_page(&page)?;
    let (library, ids, mut status) = options.conditions.select(path)?;
    std::fs::create_dir_all(options.to.join(FILES)).map_err(|error| Failure::of_file(&options.to, error))?;
    output::save(&page, |out| options.write_page(&library, &ids, &mut status, out))?;
    let page = page.to_string_lossy();
    console::print(|out| match json {
        true => json_line(&serde_json::json!({ "entries": ids.len(), "written": page }), out),
        false => writeln!(out, "{}", harmless(&page)),
    })?;
    Ok(status)
}
