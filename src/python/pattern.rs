//! The class `Pattern`. The doc comments here are its docstrings.

use super::calls::{self, Memory, bad_input, call, count, limits, long, os_error, warn, write_error};
use super::results::{Items, result};
use super::{cells, reading};
use crate::analysis::{CircuitError, RewindError, circuits, rewind, synthesis};
use crate::formats::RuleText;
use crate::picture::{Picture, Viewport};
use crate::report::circuit::CircuitLine;
use crate::report::facts::Facts;
use crate::report::synthesis::write_json;
use crate::report::text::explained;
use crate::report::{Place, json_line, line_of};
use crate::soups::SoupSymmetry;
use crate::{
    BigInt, BigUint, Bounds, Budget, Format, Limits, Needle, NeedleError, Operation, Pattern, ReadOptions,
    Rule, WriteError, identify, objects,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyType;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// A finite set of live cells, with the rule that it runs in. x grows right and y grows down.
///
/// `text` is RLE, the text of any other pattern format, an apgcode, or `soup:ID`. `rule` replaces the text's own rule.
/// A rule table is looked for in the folder `rules`. With `marks`, a History or Super pattern keeps every state.
///
/// A pattern is immutable, hashable and picklable. Two are equal when their cells, places and rules are. `p[n]` is the
/// pattern n generations later, or earlier if n is negative and that past is proved. `p | q`, `p & q`, `p ^ q` and `p - q` combine the cells, in the rule of `p`. They keep
/// the walls of `q`, and raise ValueError for any other state that the rule lacks.
#[pyclass(name = "Pattern", module = "lifequery", frozen, mapping)]
pub struct PyPattern(pub Pattern);

/// The arguments of `_restore`.
type Pickled = (String, String, bool, Option<String>);

fn needle_error(error: NeedleError) -> PyErr {
    if let NeedleError::Stopped(stopped) = error { stopped.into() } else { bad_input(error) }
}

impl PyPattern {
    fn combined(&self, py: Python, operation: Operation, other: &Self) -> PyResult<Self> {
        Ok(Self(call(py, Limits::default(), |limits| self.0.combine(operation, &other.0, limits))??))
    }
}

fn text_of(py: Python, pattern: &Pattern, format: Format) -> PyResult<String> {
    let write = |limits: &Limits| {
        let budget = Budget::new(limits);
        let mut text = budget.buffer();
        pattern.write_within(format, &mut text, &budget).map(|_| String::from_utf8_lossy(&text.bytes).into())
    };
    call(py, Limits::default(), write)?.map_err(write_error)
}

#[pymethods]
impl PyPattern {
    #[new]
    #[pyo3(signature = (text, rule = None, *, rules = None, marks = false))]
    fn new(
        py: Python,
        text: &str,
        rule: Option<&str>,
        rules: Option<PathBuf>,
        marks: bool,
    ) -> PyResult<Self> {
        let Some((symmetry, id)) = SoupSymmetry::split_argument(text).map_err(bad_input)? else {
            return reading::parse(py, text, &reading::options(rule, rules, marks, None)).map(Self);
        };
        let rule = reading::rule(py, rule.unwrap_or("Life"), &reading::options(None, rules, false, None))?;
        Ok(Self(symmetry.soup(id, &rule).with_rule(rule)))
    }

    /// Read the first pattern of a file in any format, gzipped or not. A rule table may also be beside that file.
    #[staticmethod]
    #[pyo3(signature = (path, rule = None, *, rules = None, marks = false))]
    fn read(
        py: Python,
        path: PathBuf,
        rule: Option<&str>,
        rules: Option<PathBuf>,
        marks: bool,
    ) -> PyResult<Self> {
        reading::read(py, &path, &reading::options(rule, rules, marks, Some(&path))).map(Self)
    }

    /// Read every pattern of a file, such as a search program's log, and pass over the text between them.
    #[staticmethod]
    #[pyo3(signature = (path, rule = None, *, rules = None, marks = false))]
    fn read_all(
        py: Python,
        path: PathBuf,
        rule: Option<&str>,
        rules: Option<PathBuf>,
        marks: bool,
    ) -> PyResult<Vec<Self>> {
        let patterns = reading::read_all(py, &path, &reading::options(rule, rules, marks, Some(&path)))?;
        Ok(patterns.into_iter().map(Self).collect())
    }

    /// The built-in pattern of this name, such as "gosper-glider-gun".
    #[staticmethod]
    fn builtin(name: &str) -> PyResult<Self> {
        Pattern::builtin(name).map(Self).ok_or_else(|| {
            let names = Vec::from_iter(Pattern::builtin_names()).join(", ");
            bad_input(format_args!("no built-in pattern is called {name:?}; they are {names}"))
        })
    }

    /// The pattern with these cells: pairs (x, y), triples (x, y, state), or an array of either. The default rule is B3/S23.
    /// A rule table is looked for in the folder `rules`.
    #[staticmethod]
    #[pyo3(signature = (cells, rule = None, *, rules = None))]
    fn from_cells(cells: &Bound<PyAny>, rule: Option<&str>, rules: Option<PathBuf>) -> PyResult<Self> {
        let named = |rule| reading::rule(cells.py(), rule, &reading::options(None, rules, false, None));
        cells::to_pattern(cells, &rule.map_or(Ok(Rule::LIFE), named)?).map(Self)
    }

    /// The number of live cells.
    #[getter]
    fn population(&self) -> BigUint {
        self.0.population()
    }

    /// How many cells have each state but 0, or None in a rule whose cells are only live or dead.
    #[getter]
    fn states(&self) -> Option<BTreeMap<u8, BigUint>> {
        self.0.state_counts()
    }

    /// The rule, in its simplest notation.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The bounding box as (x, y, width, height), or None if there is no live cell.
    #[getter]
    fn r#box(&self) -> Option<(BigInt, BigInt, BigUint, BigUint)> {
        self.0.bounds().map(|Bounds { x, y, width, height }| (x, y, width, height))
    }

    /// The generation that its file gave, plus those that it has run since.
    #[getter]
    fn generation(&self) -> &BigUint {
        self.0.generation()
    }

    /// The name that its file gave.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// Iterate over the live cells as (x, y), row by row.
    fn cells(&self) -> Items {
        Items::new(self.0.shared_cells(), |py, cell| cell.into_py_any(py))
    }

    /// Iterate over the cells that are not 0 as (x, y, state), row by row.
    fn cell_states(&self) -> Items {
        Items::new(self.0.cell_states(), |py, cell| cell.into_py_any(py))
    }

    /// The live cells as a NumPy array with a row (x, y) for each.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        cells::to_array(py, &self.0)
    }

    /// The pattern as RLE, with its position and its rule.
    fn rle(&self, py: Python) -> PyResult<String> {
        text_of(py, &self.0, Format::Rle)
    }

    /// Save the pattern. The extension gives the format: .rle, .cells, .lif or .mc, each also with .gz.
    fn write(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let saved = long(py, Limits::default(), |limits| self.0.save_within(&path, &Budget::new(limits)))?;
        let warnings = saved.map_err(|error| match error {
            WriteError::Io(error) => os_error(error, &path),
            error => write_error(error),
        })?;
        warnings.iter().try_for_each(|warning| warn(py, format!("{}: {warning}", path.display())))
    }

    /// The same cells in another rule. Raises ValueError if that lacks a state of theirs. A rule table is looked for in the folder `rules`.
    #[pyo3(signature = (rule, *, rules = None))]
    fn with_rule(&self, py: Python, rule: &str, rules: Option<PathBuf>) -> PyResult<Self> {
        let rule = reading::rule(py, rule, &reading::options(None, rules, false, None))?;
        let rule = self.0.rule_for_states(rule).map_err(bad_input)?;
        if self.0.rule().has_walls_or_marks() && rule.is_plain() {
            warn(
                py,
                format!("the walls and marks are left out, since {rule} has none; a History rule keeps them"),
            )?;
        }
        Ok(Self(call(py, Limits::default(), |limits| self.0.in_rule(rule.clone(), &Budget::new(limits)))??))
    }

    /// The pattern moved right by `dx` and down by `dy`.
    fn shift(&self, dx: BigInt, dy: BigInt) -> Self {
        Self(self.0.offset(dx, dy))
    }

    /// The cells that are inside this rectangle, in their places.
    fn crop(&self, py: Python, x: BigInt, y: BigInt, width: BigInt, height: BigInt) -> PyResult<Self> {
        let window = Bounds { x, y, width: count(width, "width")?, height: count(height, "height")? };
        Ok(Self(call(py, Limits::default(), |limits| self.0.crop(&window, limits))??))
    }

    /// The pattern rotated or reflected about cell (0, 0). `name` is one of `ORIENTATIONS`, such as "rotate-90".
    fn transform(&self, py: Python, name: &str) -> PyResult<Self> {
        let orientation = name.parse().map_err(bad_input)?;
        Ok(Self(call(py, Limits::default(), |limits| self.0.transform(orientation, limits))??))
    }

    /// Like `p[generations]`, with limits. Raises TimeoutError or MemoryError when one is met.
    #[pyo3(signature = (generations, *, timeout = None, memory = None, threads = None))]
    fn run(
        &self,
        py: Python,
        generations: BigInt,
        timeout: Option<f64>,
        memory: Option<Memory>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let ((sign, generations), limits) =
            (generations.into_parts(), limits(timeout, None, memory, threads)?);
        if sign == num_bigint::Sign::Minus {
            let earlier = call(py, limits, |limits| rewind(&self.0, &generations, limits))?;
            return earlier.map(Self).map_err(|error| {
                if let RewindError::Stopped(stopped) = error { stopped.into() } else { bad_input(error) }
            });
        }
        Ok(Self(call(py, limits, |limits| {
            calls::in_session(|session| session.run(&self.0, &generations, limits))
        })??))
    }

    /// Prove whether the pattern repeats, dies, stabilises or grows. If a limit is met first, the fate is "unknown".
    #[pyo3(signature = (*, timeout = 60.0, max_gens = None, memory = None, threads = None))]
    fn fate<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<f64>,
        max_gens: Option<BigInt>,
        memory: Option<Memory>,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let line = call(py, limits(timeout, max_gens, memory, threads)?, |limits| {
            calls::in_session(|session| session.prove(&self.0, limits)).to_json()
        })?;
        result(py, "Fate", &line)
    }

    /// The fate, with the lifespan, the census and the statistics that the limits leave time for.
    #[pyo3(signature = (*, timeout = 60.0, max_gens = None, memory = None, threads = None))]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<f64>,
        max_gens: Option<BigInt>,
        memory: Option<Memory>,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let describe = |limits: &Limits| identify(&self.0, limits).to_json(&self.0);
        result(py, "Identity", &call(py, limits(timeout, max_gens, memory, threads)?, describe)?)
    }

    /// The parts that run alone just as they do in company, from the top down.
    ///
    /// Cells that are not proved independent within the limits stay together, with a warning.
    #[pyo3(signature = (*, timeout = 60.0, memory = None, threads = None))]
    fn objects<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<f64>,
        memory: Option<Memory>,
        threads: Option<i64>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let split = call(py, limits(timeout, None, memory, threads)?, |limits| objects(&self.0, limits))?;
        if !split.is_finest() {
            warn(py, "some cells stay together because they were not proved independent".into())?;
        }
        let parts = split.parts().map(|part| {
            let object = py.check_signals().and_then(|()| result(py, "Part", &part.to_json()))?;
            object.setattr("pattern", Self(part.pattern)).map(|()| object)
        });
        parts.collect()
    }

    /// Iterate over the places at which `needle` stands, row by row. No other live cell may touch it there.
    ///
    /// With `any_phase`, the needle must be periodic in this pattern's rule. Raises TimeoutError or MemoryError when a
    /// limit is met.
    #[pyo3(signature = (needle, *, any_phase = false, any_orientation = false, timeout = 60.0, memory = None))]
    fn find(
        &self,
        py: Python,
        needle: &Self,
        any_phase: bool,
        any_orientation: bool,
        timeout: Option<f64>,
        memory: Option<Memory>,
    ) -> PyResult<Items> {
        let needle = needle.0.clone().try_with_rule(self.0.rule().clone()).map_err(bad_input)?;
        let search = |limits: &Limits| {
            let (prepare, limits) =
                (if any_phase { Needle::in_any_phase } else { Needle::new }, Budget::new(limits).limits());
            Ok(prepare(&needle, any_orientation, &limits)?.find_in(&self.0, &limits)?)
        };
        let found = call(py, limits(timeout, None, memory, None)?, search)?.map_err(needle_error)?;
        Ok(Items::new(found.iter(), |py, place| result(py, "Match", &place.to_json()).map(Bound::unbind)))
    }

    /// What the pattern does as a reflector, an eater or a conduit, for each input that works. Raises ValueError if none does.
    #[pyo3(signature = (input = None, *, timeout = 60.0, memory = None))]
    fn circuits<'py>(
        &self,
        py: Python<'py>,
        input: Option<&Self>,
        timeout: Option<f64>,
        memory: Option<Memory>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let found = call(py, limits(timeout, None, memory, None)?, |limits| {
            circuits(&self.0, input.map(|it| &it.0), &Budget::new(limits))
        })?;
        let found = found.map_err(|error| {
            if let CircuitError::Stopped(stopped) = error { stopped.into() } else { bad_input(error) }
        })?;
        found
            .iter()
            .map(|circuit| result(py, "Circuit", &line_of(|out| json_line(&CircuitLine::from(circuit), out))))
            .collect()
    }

    /// The steps of a sheet of syntheses, and the cheapest way to its product.
    #[pyo3(signature = (*, timeout = 60.0, memory = None))]
    fn synthesis<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<f64>,
        memory: Option<Memory>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.0
            .rule()
            .obstacle_to_parts()
            .map_or(Ok(()), |cause| Err(bad_input(format_args!("a rule with {cause} has no syntheses"))))?;
        let attempt = |limits: &Limits| {
            let budget = &Budget::new(limits);
            let found = synthesis(&self.0, budget);
            budget.check().map(|()| found)
        };
        let found = call(py, limits(timeout, None, memory, None)?, attempt)??
            .map_err(|reason| bad_input(explained(reason)))?;
        let text = line_of(|out| write_json(&found, self.0.rule(), out));
        let mut lines = text.lines();
        let summary = result(py, "Synthesis", lines.next_back().unwrap_or_default())?;
        summary
            .setattr("steps", lines.map(|line| result(py, "Step", line)).collect::<PyResult<Vec<_>>>()?)?;
        Ok(summary)
    }

    /// The fields of a LifeWiki infobox, as `lifequery identify --infobox` prints them.
    #[pyo3(signature = (*, timeout = 60.0, memory = None))]
    fn infobox(&self, py: Python, timeout: Option<f64>, memory: Option<Memory>) -> PyResult<String> {
        call(py, limits(timeout, None, memory, None)?, |limits| {
            let facts = Facts::new(Place { file: "", line: None }, &self.0, &identify(&self.0, limits));
            line_of(|out| crate::report::infobox::write(&facts, &self.0, out))
        })
    }

    fn __getitem__(&self, py: Python, generations: BigInt) -> PyResult<Self> {
        self.run(py, generations, None, None, None)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Operation::Union, other)
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Operation::Intersection, other)
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Operation::ExclusiveOr, other)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Operation::Difference, other)
    }

    fn __bool__(&self) -> bool {
        !self.0.is_empty()
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        let compare = |limits: &Limits| self.0.equals(&other.0, &Budget::new(limits));
        Ok(self.0.rule() == other.0.rule()
            && self.0.flashes_with(&other.0)
            && call(py, Limits::default(), compare)??)
    }

    fn __hash__(&self, py: Python) -> PyResult<u64> {
        let shape = call(py, Limits::default(), |limits| self.0.dot_tree().shape(&Budget::new(limits)))??;
        let mut hasher = DefaultHasher::new();
        (self.0.rule(), self.r#box(), shape.root(), shape.branches(), shape.leaves()).hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// A macrocell file holds a pattern of any size. The rule goes beside it, because its grid may not hold the cells.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let rule = self.0.rule();
        let text =
            text_of(py, &self.0.clone().with_rule(Rule { grid: None, ..rule.clone() }), Format::Macrocell)?;
        let table = rule.file().map(|file| file.text.to_string());
        Ok((py.get_type::<Self>().getattr("_restore")?, (text, self.rule(), rule.states().is_some(), table)))
    }

    #[classmethod]
    fn _restore(
        class: &Bound<PyType>,
        text: &str,
        rule: &str,
        marks: bool,
        table: Option<&str>,
    ) -> PyResult<Self> {
        let options = ReadOptions {
            marks,
            rule_texts: RuleText::all_in(table.unwrap_or_default(), 0),
            ..ReadOptions::default()
        };
        let (pattern, grid) =
            (reading::parse(class.py(), text, &options)?, reading::rule(class.py(), rule, &options)?.grid);
        Ok(Self(Pattern { rule: Rule { grid, ..pattern.rule }, ..pattern }))
    }

    fn __repr__(&self) -> String {
        let place = |(x, y, width, height)| format!(" in {width} x {height} at ({x}, {y})");
        let cells = crate::report::text::cells(self.population());
        format!("<Pattern of {cells}{}, {}>", self.r#box().map(place).unwrap_or_default(), self.rule())
    }

    /// The picture that a notebook shows.
    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        const PIXELS: u32 = 400;
        let view = Viewport::fit(&self.0.bounds_with_walls().unwrap_or_default(), [PIXELS - 2; 2]).padded(1);
        let draw = |limits: &Limits| -> PyResult<Vec<u8>> {
            let (budget, mut svg) = (Budget::new(limits), Vec::new());
            let (picture, title) =
                (Picture::of_pattern(&self.0, &view, &budget)?, self.0.name().unwrap_or("Pattern"));
            Ok(picture.write_svg(view.fitted_scale(PIXELS), title, &[], &[], &mut svg).map(|()| svg)?)
        };
        Ok(String::from_utf8_lossy(&call(py, Limits::default(), draw)??).into())
    }
}
