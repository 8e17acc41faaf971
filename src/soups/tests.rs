use super::tally::Tally;
use super::*;
use crate::budget::{Budget, Engine, Limits};
use crate::naive::{self, seeded};
use crate::pattern::Rule;
use proptest::prelude::*;

fn span(seed: &str, first: u64, count: u64) -> Span {
    Span { seed: seed.into(), first, count, digest: None }
}

fn search(rule: &str, symmetry: SoupSymmetry, span: &Span, limits: &Limits) -> Haul {
    let rule: Rule = rule.parse().unwrap();
    let (mut searcher, mut tally) = (Searcher::new(&rule, &Searcher::share(limits).1), Tally::default());
    (span.first..span.end())
        .for_each(|number| searcher.add_soup(symmetry, &span.id(number), &mut tally).unwrap());
    let mut haul = Haul::new(rule, Some(symmetry), limits);
    haul.add(span.clone(), tally);
    haul
}

fn life(span: &Span) -> Haul {
    search("B3/S23", SoupSymmetry::C1, span, &Limits::default())
}

fn json(haul: &Haul) -> String {
    let mut bytes = Vec::new();
    haul.write_json(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(text: &str) -> Result<Haul, HaulError> {
    Haul::read(text.as_bytes(), None, &Budget::new(&Limits::default()))
}

#[test]
fn a_soup_is_the_hash_of_its_id_in_rows() {
    // The SHA-256 of "abc" begins with ba78 16bf.
    let cells = naive::cells(&SoupSymmetry::C1.soup("abc", &Rule::LIFE));
    let row = |y: i64| (0..16).fold(0, |bits, x| 2 * bits + u16::from(cells.contains(&(x, y))));
    assert_eq!([row(0), row(1)], [0xba78, 0x16bf]);
}

#[test]
fn each_soup_has_the_symmetry_that_it_is_named_for() {
    for symmetry in SoupSymmetry::all().filter(|it| it.to_string().starts_with(['C', 'D'])) {
        let frozen = symmetry.soup("k_test", &Rule::LIFE).with_rule("B/S012345678".parse().unwrap());
        let found = crate::identify(&frozen, &Limits::default()).symmetry.unwrap();
        assert_eq!(found.fixed, symmetry.to_string());
    }
}

#[test]
fn an_argument_gives_back_its_symmetry_and_id() {
    for (symmetry, id) in SoupSymmetry::all().flat_map(|symmetry| [(symmetry, "k_1"), (symmetry, "D8_1:2")]) {
        let argument = symmetry.argument(id);
        assert_eq!(SoupSymmetry::split_argument(&argument), Ok(Some((symmetry, id))));
    }
}

#[test]
fn shards_merge_into_the_whole_in_any_order() {
    let whole = span("k_", 90, 200);
    let [first, second, third] = [0, 1, 2].map(|index| read(&json(&life(&whole.shard(index, 3)))).unwrap());
    assert_eq!(json(&third.merge(first).unwrap().merge(second).unwrap()), json(&life(&whole)));
}

#[test]
fn a_merge_is_refused_for_an_overlap_or_another_search() {
    let refusal = |other: Haul| life(&span("k", 10, 10)).merge(other).err().unwrap().to_string();
    assert!(refusal(life(&span("k", 19, 2))).ends_with("both have soup:k19"));
    assert!(refusal(life(&span("k1", 5, 1))).ends_with("both have soup:k15"));
    assert!(
        refusal(Haul::new("B36/S23".parse().unwrap(), Some(SoupSymmetry::C1), &Limits::default()))
            .contains("B36/S23")
    );
    assert!(refusal(Haul::new(Rule::LIFE, "D8_1".parse().ok(), &Limits::default())).contains("D8_1"));
}

#[test]
fn a_result_of_format_1_is_read_whole() {
    let fixture = include_str!("../../tests/fixtures/soups-format-1.json");
    assert_eq!(json(&read(fixture).unwrap()), fixture);
    assert_eq!(json(&read(&format!("\u{feff}{}", fixture.replace('\n', "\r\n"))).unwrap()), fixture);
    for (from, to, cause) in [
        ("\"format\":1", "\"format\":3", "later release"),
        ("\"soups\":", "\"soups\":1", "add up"),
        ("\"lifespan\":", "\"lifespan\":-", "whole number"),
        ("\"census\":{", "\"census\":{\"xs1_1\":1,", "no sample"),
    ] {
        assert!(read(&fixture.replace(from, to)).err().unwrap().to_string().contains(cause), "{cause}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn both_paths_give_the_same_haul(
        rule in prop::sample::select(&["B3/S23", "B38/S238", "B3/S2-i34q", "B2/S34H", "B36/S125"]),
        symmetry in prop::sample::select(Vec::from_iter(SoupSymmetry::all())),
        first in 0..1000u64,
    ) {
        let haul = |limits: Limits| json(&search(rule, symmetry, &span("k_", first, 5), &limits));
        prop_assert_eq!(haul(Limits::default()), haul(Limits::default().with_engine(Engine::Hashlife)));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn spans_overlap_exactly_if_they_share_an_id(
        spans in prop::array::uniform2(("k[01]{0,2}", 0..130u64, 0..40u64)),
    ) {
        let [first, second] = spans.map(|(seed, first, count)| Span { seed, first, count, digest: None });
        let ids = |span: &Span| std::collections::BTreeSet::from_iter((span.first..span.end()).map(|it| span.id(it)));
        let shared = &ids(&first) & &ids(&second);
        prop_assert!(first.shared_id(&second).map_or(shared.is_empty(), |id| shared.contains(&id)));
    }
}
