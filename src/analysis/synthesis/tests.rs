use super::{Synthesis, synthesis};
use crate::budget::{Budget, Limits};
use crate::naive::{self, Cells};
use crate::pattern::{Pattern, Rule};

fn cells(text: &str, x: i64, y: i64) -> Cells {
    naive::moved(&naive::cells(&text.parse().unwrap()), (x, y))
}

fn read(parts: &[Cells]) -> Synthesis {
    synthesis(&Pattern::from_cells(parts.iter().flatten().copied()), &Budget::new(&Limits::default()))
        .unwrap()
}

/// The first collision of a glider with `target` that the naive model ends in `population` still cells.
fn hit(target: &Cells, population: usize) -> Cells {
    let glider = |(x, phase)| naive::run(&cells("bo$2bo$3o!", x, -12), &Rule::LIFE, phase);
    let is_wanted = |both: &Cells| {
        let end = naive::run(both, &Rule::LIFE, 100);
        end.len() == population
            && naive::step(&end, &Rule::LIFE) == end
            && naive::list(&end).area().size().length() <= 4
    };
    (-20..0)
        .flat_map(|x| (0..4).map(move |phase| (x, phase)))
        .map(|at| &glider(at) | target)
        .find(is_wanted)
        .unwrap()
}

#[test]
fn steps_are_chained_past_labels_and_finished_objects() {
    let pond = hit(&cells("3o$2bo$bo!", -12, 10), 8);
    let ship = naive::moved(&hit(&cells("b2o$o2bo$o2bo$b2o!", 0, 0), 6), (100, 30));
    let sheet = read(&[pond, ship, cells("2o$obo$b2o!", 200, 0), cells("o$o$3o$2bo!", 50, -40)]);
    let products = Vec::from_iter(
        sheet.steps.iter().map(|step| (step.product.as_deref(), step.is_clean, step.from_infinity)),
    );
    assert_eq!(products, [(Some("xs8_6996"), true, true), (Some("xs6_356"), true, true)]);
    let recipe = sheet.recipe.unwrap();
    assert_eq!(
        (&*recipe.product, recipe.gliders, recipe.steps, recipe.given.len(), sheet.stray_cells),
        ("xs6_356", 3, vec![0, 1], 0, 6)
    );
}

#[test]
fn a_salvo_is_slow_only_if_its_target_settles_between_ships() {
    // The first glider turns the block into a honey farm, which takes some thirty generations.
    let step = |behind: i64| {
        let glider = |behind: i64| cells("bo$2bo$3o!", -10 - behind, -6 - behind);
        read(&[cells("2o$2o!", 0, 0), glider(0), glider(behind)]).steps.swap_remove(0)
    };
    assert_eq!([40, 4].map(|behind| step(behind).is_slow), [true, false]);
    assert!(step(40).ships[0].generation < step(40).ships[1].generation);
}
