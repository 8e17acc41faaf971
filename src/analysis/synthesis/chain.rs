//! Chains the steps of a sheet by their apgcodes.

use super::step::Step;
use crate::analysis::fate::Fate;
use std::collections::{BTreeMap, BTreeSet};

const GLIDER: &str = "xq4_153";

/// The cheapest way to a sheet's final product.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Recipe {
    /// The targets and ships that it needs, and that the sheet does not make. With none, a recipe is complete.
    pub given: Vec<String>,
    pub gliders: u64,
    /// The indices of its steps, in the order of their use.
    pub steps: Vec<usize>,
    pub product: String,
}

impl Recipe {
    fn cost(&self) -> (usize, u64) {
        (self.given.len(), self.gliders)
    }

    fn add(&mut self, apgcode: &str, known: &BTreeMap<String, Recipe>) {
        match known.get(apgcode) {
            _ if apgcode == GLIDER => self.gliders += 1,
            Some(part) => {
                self.gliders += part.gliders;
                self.given.extend_from_slice(&part.given);
                self.steps.extend_from_slice(&part.steps);
            }
            None => self.given.push(apgcode.into()),
        }
    }
}

/// This also makes a step clean if another one takes all that it leaves, or leaves the same.
pub(super) fn cheapest(steps: &mut [Step]) -> Option<Recipe> {
    let mut taken = BTreeSet::from_iter(steps.iter().filter_map(|step| step.targets.apgcode.clone()));
    let mut left = BTreeSet::new();
    taken.extend(
        steps.iter().filter_map(|step| step.result.apgcode.clone()).filter(|code| !left.insert(code.clone())),
    );
    for step in
        steps.iter_mut().filter(|step| step.result.apgcode.as_ref().is_some_and(|code| taken.contains(code)))
    {
        (step.is_clean, step.product) = (true, step.result.apgcode.clone());
    }
    let usable = || {
        steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.from_infinity && (step.is_clean || matches!(step.fate, Fate::Emits(_))))
    };
    let mut known = BTreeMap::<String, Recipe>::new();
    // A chain has each step at most once, so this many rounds find the cheapest.
    for _ in 0..steps.len() {
        let before = known.clone();
        for (index, step) in usable() {
            let Some(product) = step.product.clone() else { continue };
            let mut recipe = Recipe { product: product.clone(), ..Recipe::default() };
            match step.targets.apgcode.as_ref().filter(|code| known.contains_key(*code)) {
                Some(whole) => recipe.add(whole, &known),
                None => step
                    .targets
                    .objects
                    .iter()
                    .for_each(|it| (0..it.count).for_each(|_| recipe.add(&it.apgcode, &known))),
            }
            step.ships.iter().for_each(|arrival| recipe.add(&arrival.ship.apgcode, &known));
            let is_circular = recipe.steps.contains(&index) || recipe.given.contains(&product);
            recipe.steps.push(index);
            // What a step was given may have been made since, at a greater cost.
            let is_better = |old: &Recipe| recipe.cost() < old.cost() || old.steps.last() == Some(&index);
            if !is_circular && known.get(&product).is_none_or(is_better) {
                known.insert(product, recipe);
            }
        }
        if known == before {
            break;
        }
    }
    // The final product is one that no other step needs. Of several, it is the one that the sheet has most to say about.
    let needs = |step: &Step, code: &String| {
        step.targets.apgcode.as_ref() == Some(code)
            || step.targets.objects.iter().any(|it| it.apgcode == *code)
    };
    let rank = |recipe: &Recipe| {
        let (making, others): (Vec<_>, Vec<_>) =
            usable().map(|it| it.1).partition(|step| step.product.as_ref() == Some(&recipe.product));
        (
            !others.iter().any(|step| needs(step, &recipe.product)),
            making.len() + recipe.steps.len(),
            recipe.gliders,
        )
    };
    known.into_values().max_by_key(rank)
}
