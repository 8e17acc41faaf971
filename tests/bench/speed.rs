//! The benchmark. See docs/performance.md.
//!
//! `cargo bench` runs generated patterns. `cargo bench -- FOLDER GENERATIONS` runs every file of a folder.

use lifequery::{BigUint, Engine, Limits, Pattern, ReadOptions, parse_count, run};
use std::error::Error;
use std::fs::File;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(20);

struct Job {
    name: String,
    pattern: Pattern,
    generations: BigUint,
}

/// Half full, and the same each time.
fn soup(side: i64) -> Pattern {
    let is_live =
        |&(x, y): &(i64, i64)| twox_hash::XxHash3_128::oneshot(&(y * side + x).to_le_bytes()) & 1 == 1;
    Pattern::from_cells((0..side * side).map(|at| (at % side, at / side)).filter(is_live))
}

fn generated() -> Result<Vec<Job>, Box<dyn Error>> {
    let builtin = |name: &str| Pattern::builtin(name).ok_or("not built in");
    let jobs = [
        ("gun", builtin("gosper-glider-gun")?, "2^1000"),
        ("gun", builtin("gosper-glider-gun")?, "2^10000"),
        ("puffer train", builtin("puffer-train")?, "1e9"),
        ("soup of 256", soup(256), "1e9"),
        ("soup of 810", soup(810), "1e9"),
        ("soup of 2048", soup(2048), "2048"),
        ("soup of 6476", soup(6476), "2048"),
    ];
    let job = |(name, pattern, count): (&str, Pattern, &str)| {
        Ok(Job { name: format!("{name}, {count}"), pattern, generations: parse_count(count)? })
    };
    jobs.into_iter().map(job).collect()
}

fn in_folder(folder: &str, generations: &str) -> Result<Vec<Job>, Box<dyn Error>> {
    let mut jobs = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let (entry, generations) = (entry?, parse_count(generations)?);
        let name = entry.file_name().to_string_lossy().escape_debug().to_string();
        match Pattern::read(File::open(entry.path())?, &ReadOptions::default()) {
            Ok((pattern, _)) => jobs.push(Job { name, pattern, generations }),
            Err(error) => eprintln!("{name}: {}", error.to_string().escape_debug()),
        }
    }
    jobs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(jobs)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let jobs = match &arguments[..] {
        [] => generated()?,
        [folder, generations] => in_folder(folder, generations)?,
        _ => return Err("usage: cargo bench [-- FOLDER GENERATIONS]".into()),
    };
    println!("{:<32}{:>14}{:>14}{:>14}", "seconds", "default", "one thread", "Hashlife only");
    for Job { name, pattern, generations } in jobs {
        print!("{name:<32}");
        let mut results = Vec::new();
        for (threads, engine) in [(None, None), (NonZeroUsize::new(1), None), (None, Some(Engine::Hashlife))]
        {
            let (mut limits, started) = (Limits::default(), Instant::now());
            (limits.threads, limits.engine, limits.timeout) = (threads, engine, Some(TIMEOUT));
            let result = run(&pattern, &generations, &limits).ok();
            let seconds = format!("{:.3}", started.elapsed().as_secs_f64());
            print!("{:>14}", if result.is_some() { &seconds } else { "stopped" });
            results.extend(result);
        }
        println!();
        if results.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(format!("{name}: the results differ").into());
        }
    }
    Ok(())
}
