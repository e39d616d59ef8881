//! From the arguments of a command to its question, and from the answer to the output.

use std::io::Write;
use std::path::{Path, PathBuf};

use patrol_core::TourOptions;
use patrol_io::report::{Answer, Info};
use patrol_io::{
    Ends, Error, FileKind, Job, Legend, LoadOptions, Map, OutputFile, Place, Result, RuleOptions,
    load, read_route,
};

use super::args::{Command, EndArgs, Forms, JobArgs, MapArgs, StartArgs};
use super::console::{self, Console};

/// Answers a command about a map, and tells whether it found what was sought.
pub fn answer(command: Command, threads: usize, console: &Console) -> Result<bool> {
    let run = Run { threads, console };
    match command {
        Command::Route { job, ends, output, forms } => {
            let output = (output, FileKind::ROUTE);
            run.ask(job, None, output, &forms, |job| job.route(&ends.into()))
        }
        Command::Tradeoff { job, ends, output, forms } => {
            let output = (output, FileKind::TABLE);
            run.ask(job, None, output, &forms, |job| job.tradeoff(&ends.into()))
        }
        Command::Field { job, starts, output, forms } => {
            let output = (output, FileKind::RASTER);
            run.ask(job, None, output, &forms, |job| job.field(&starts.places()))
        }
        Command::Regions { job, output, forms } => {
            run.ask(job, None, (output, FileKind::RASTER), &forms, Job::regions)
        }
        Command::Tour { job, stops, open, any_order, output, forms } => {
            run.ask(job, Some(&stops), (output, FileKind::ROUTE), &forms, |job| {
                job.tour(&job.read_stops(&stops)?, TourOptions { open, any_order })
            })
        }
        Command::Check { job, route, forms } => {
            run.ask(job, Some(&route), (None, &[]), &forms, |job| {
                job.check(read_route(&route, job.map())?).map_err(|error| error.in_file(&route))
            })
        }
        Command::Batch { job, queries, json } => {
            let mut job = run.job(job, Some(&queries))?;
            job.batch_file(&queries, json, &mut console.out()?)?;
            job.warning().inspect(|warning| console.warn(warning));
            Ok(true)
        }
        Command::Info { map, forms } => {
            let map = run.map(map, true)?;
            let files = files(&map, None, (None, &[]), &forms)?;
            run.present(&Info::new(map), &files, &forms)
        }
        Command::Completions { .. } | Command::Man { .. } => unreachable!("these need no map"),
    }
}

/// The `-o` file, and the formats that it may have.
type Output = (Option<PathBuf>, &'static [FileKind]);

struct Run<'a> {
    threads: usize,
    console: &'a Console,
}

impl Run<'_> {
    fn map(&self, args: MapArgs, tally: bool) -> Result<Map> {
        let options = LoadOptions {
            legend: Legend::parse(&args.free, &args.obstacle, &args.wall)?,
            keep_out: args.keep_out.into_iter().map(Into::into).collect(),
            cost: args.cost.map(Into::into),
            radius: args.radius,
            set: args.set,
            tally,
            threads: self.threads,
            progress: self.console.progress.clone(),
        };
        let map = load(&args.map, &options)?;
        map.warnings.iter().for_each(|warning| self.console.warn(warning));
        Ok(map)
    }

    /// `table` is the command's other input.
    fn job(&self, args: JobArgs, table: Option<&Path>) -> Result<Job> {
        let JobArgs { k, max_gap, moves, cut_corners, map } = args;
        let paths = map.keep_out.iter().chain(&map.cost).chain([&map.map]).map(PathBuf::as_path);
        if paths.chain(table).filter(|&path| path == Path::new("-")).count() > 1 {
            return Err(Error::new("standard input can serve as only one of the inputs"));
        }
        let mut job =
            Job::new(self.map(map, false)?, RuleOptions { k, max_gap, moves, cut_corners })?;
        job.set_threads(self.threads);
        job.set_progress(self.console.progress.clone());
        Ok(job)
    }

    fn ask<A: Answer>(
        &self,
        args: JobArgs,
        table: Option<&Path>,
        output: Output,
        forms: &Forms,
        question: impl FnOnce(&mut Job) -> Result<A>,
    ) -> Result<bool> {
        let mut job = self.job(args, table)?;
        job.warning().inspect(|warning| self.console.warn(warning));
        let files = files(job.map(), table, output, forms)?;
        self.console.progress.start(0);
        let answer = question(&mut job)?;
        self.console.progress.start(0);
        self.present(&answer, &files, forms)
    }

    /// Files come first, so that a closed pipe cannot cost one.
    fn present(&self, answer: &dyn Answer, files: &[OutputFile], forms: &Forms) -> Result<bool> {
        for file in files {
            file.save(answer)?.inspect(|warning| self.console.warn(warning));
        }
        let mut out = self.console.out()?;
        let printed = if forms.json {
            answer.write_json(&mut out)
        } else {
            let mut text = answer.summary();
            if forms.show {
                text = format!("{text}\n{}", answer.picture()?.text(console::terminal()));
            }
            out.write_all(text.as_bytes())
        };
        match printed.map_err(Error::from) {
            Err(error) if !error.is_broken_pipe() => Err(error.in_file("standard output")),
            _ => Ok(answer.found()),
        }
    }
}

fn files(
    map: &Map,
    table: Option<&Path>,
    output: Output,
    forms: &Forms,
) -> Result<Vec<OutputFile>> {
    let wanted = [output, (forms.draw.clone(), FileKind::PICTURE)].into_iter();
    wanted
        .filter_map(|(path, kinds)| Some(OutputFile::new(&path?, kinds, map, table.as_slice())))
        .collect()
}

impl StartArgs {
    fn places(self) -> Vec<Place> {
        [self.from, self.from_xy].concat()
    }
}

impl From<EndArgs> for Ends {
    fn from(args: EndArgs) -> Self {
        Self { from: args.starts.places(), to: [args.to, args.to_xy].concat() }
    }
}
