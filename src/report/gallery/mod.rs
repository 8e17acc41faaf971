//! A web page with a card for each pattern. It opens from disk, and loads nothing but its own pictures.
//!
//! Every value is escaped. As a second guard, the page's policy lets a browser run only the one script that filters it.

use super::facts::Facts;
use super::identity::rows;
use super::text::harmless;
use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::{encode_double_quoted_attribute, encode_text};
use sha2::{Digest, Sha256};
use std::io::{self, Write};

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("filter.js");

/// Every gallery begins with this, which tells it from a page of the user's own.
pub const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- A lifequery gallery -->\n";

/// A file beside the page.
pub struct Download {
    pub link: String,
    /// The name under which a browser saves it.
    pub name: String,
}

#[derive(Default)]
pub struct Card {
    pub facts: Facts,
    pub comments: String,
    /// A link to it.
    pub picture: Option<String>,
    /// It is there only if it is short.
    pub rle: Option<String>,
    pub downloads: Vec<Download>,
}

fn text(line: &str) -> String {
    encode_text(&harmless(line)).into()
}

fn lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(lines.map(text)).join("\n")
}

fn attribute(value: &str) -> String {
    encode_double_quoted_attribute(&harmless(value)).into()
}

pub fn write_start(title: &str, out: &mut impl Write) -> io::Result<()> {
    let [style, script] = [STYLE, SCRIPT].map(|source| BASE64_STANDARD.encode(Sha256::digest(source)));
    let title = text(title);
    write!(
        out,
        r#"{SIGNATURE}<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'sha256-{style}'; script-src 'sha256-{script}'">
<title>{title}</title>
<style>{STYLE}</style>
<header>
<h1>{title}</h1>
<input id="words" type="search" placeholder="Filter by name, fact or comment" aria-label="Filter by words">
<select id="fate" aria-label="Filter by fate"><option value="">Every fate</option></select>
<output id="count"></output>
</header>
<main>
"#
    )
}

pub fn write_card(card: &Card, out: &mut impl Write) -> io::Result<()> {
    let Card { facts, comments, picture, rle, downloads } = card;
    let place = facts.place().to_string();
    let title = facts.name.as_ref().unwrap_or(&place);
    writeln!(out, r#"<article data-fate="{}">"#, facts.fate.fate)?;
    writeln!(out, "<h2>{}</h2>", text(title))?;
    if let Some(link) = picture {
        writeln!(out, r#"<img src="{}" alt="{}" loading="lazy">"#, attribute(link), attribute(title))?;
    }
    writeln!(out, "<dl>")?;
    // The page may be published, so it does not say where the file was.
    let shown = rows(facts).into_iter().filter(|(label, values)| *label != "source" && !values.is_empty());
    for (label, values) in shown.chain([("file", vec![place.clone()])]) {
        writeln!(out, "<dt>{label}</dt> <dd>{}</dd>", lines(values.iter().map(String::as_str)))?;
    }
    writeln!(out, "</dl>")?;
    if !comments.is_empty() {
        writeln!(out, "<details><summary>Comments</summary><p>{}</p></details>", lines(comments.lines()))?;
    }
    if let Some(rle) = rle {
        writeln!(out, "<details><summary>RLE</summary><pre>{}</pre></details>", lines(rle.lines()))?;
    }
    for Download { link, name } in downloads {
        writeln!(out, r#"<a href="{}" download="{}">{}</a>"#, attribute(link), attribute(name), text(name))?;
    }
    writeln!(out, "</article>")
}

pub fn write_end(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</main>\n<script>{SCRIPT}</script>\n</html>")
}
