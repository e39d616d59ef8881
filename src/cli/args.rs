//! The command line. The doc comments here are its help.

use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, Parser, Subcommand};
use patrol_core::Moves;
use patrol_io::{Place, parse_moves};

const ABOUT_ALL: &str = "\
Examples:
  patrol sets.txt                         answer a file of Patrol Robot data sets
  patrol route sets.txt --set 2 --show    see why one of them has its answer
  patrol route map.png -k 3 --draw r.svg  cross at most 3 dark pixels at a stretch
  patrol help route                       the options of one command

Positions are ROW,COL, from 0 at the top left.
Exit code: 0 answered, 1 no route or a failed check, 2 bad input.";

/// Exact shortest routes on grids where bad ground may be crossed, but at most k cells at a stretch
#[derive(Parser)]
#[command(name = "patrol", bin_name = "patrol", version, after_help = ABOUT_ALL, max_term_width = 100)]
#[command(override_usage = "patrol [FILE]\n       patrol <COMMAND> <MAP> [OPTIONS]")]
pub struct Cli {
    /// Patrol Robot (UVa 1600) data sets to answer [default: standard input]
    pub file: Option<PathBuf>,
    /// Use at most N threads [default: all cores]
    #[arg(long, value_name = "N", global = true, allow_negative_numbers = true)]
    pub threads: Option<NonZero<usize>>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the best route
    #[command(after_help = "Examples:
  patrol route map.txt -k 2 --from 0,0 --to 9,9 --show
  patrol route depot.yaml --from-xy -2,1.5 --to-xy 8,3 --radius 0.3 -o route.csv
  patrol route cover.tif --free 41..43 --max-gap 120 --from 5,5 --to 900,700 -o route.geojson")]
    Route {
        #[command(flatten)]
        job: JobArgs,
        #[command(flatten)]
        ends: EndArgs,
        /// Save the route as .json, .csv or .geojson
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Answer many queries: a length for each, or -1
    #[command(after_help = "Examples:
  patrol batch map.npy queries.csv -k 3
  patrol batch arena.map arena.map.scen")]
    Batch {
        #[command(flatten)]
        job: JobArgs,
        /// A table with from_row,from_col,to_row,to_col, or a Moving AI .scen
        queries: PathBuf,
        /// Print JSON
        #[arg(long, help_heading = "Output")]
        json: bool,
    },
    /// List each k at which the best route gets better, up to -k if it is given
    #[command(
        after_help = "Example:\n  patrol tradeoff map.png --from 5,5 --to 90,70 --draw chart.svg"
    )]
    Tradeoff {
        #[command(flatten)]
        job: JobArgs,
        #[command(flatten)]
        ends: EndArgs,
        /// Save the table as .json or .csv
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Measure the distance from the nearest start to every cell
    #[command(
        after_help = "Example:\n  patrol field cover.tif --free 4 --max-gap 120 --from 5,5 -o far.tif"
    )]
    Field {
        #[command(flatten)]
        job: JobArgs,
        #[command(flatten)]
        starts: StartArgs,
        /// Save the distances as .npy, .asc or .tif
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Group the free cells that can reach each other
    #[command(
        after_help = "Example:\n  patrol regions cover.tif --free 4 --max-gap 120 -o regions.tif"
    )]
    Regions {
        #[command(flatten)]
        job: JobArgs,
        /// Save the labels as .npy, .asc or .tif
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Patrol through a list of stops and back to the first
    #[command(
        after_help = "Example:\n  patrol tour map.png stops.csv -k 8 --any-order --draw tour.png"
    )]
    Tour {
        #[command(flatten)]
        job: JobArgs,
        /// A table with row,col or x,y
        stops: PathBuf,
        /// End at the last stop
        #[arg(long, help_heading = "Tour")]
        open: bool,
        /// Choose the order of the stops between the ends
        #[arg(long, help_heading = "Tour")]
        any_order: bool,
        /// Save the route as .json, .csv or .geojson
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Check that a route obeys the rule
    #[command(after_help = "Example:\n  patrol check map.png route.json -k 3")]
    Check {
        #[command(flatten)]
        job: JobArgs,
        /// Patrol's JSON, or a table with row,col or x,y
        route: PathBuf,
        #[command(flatten)]
        forms: Forms,
    },
    /// Describe a map, and what the legend makes of its values
    #[command(after_help = "Example:\n  patrol info cover.tif --free 41..43 --wall 11 --show")]
    Info {
        #[command(flatten)]
        map: MapArgs,
        #[command(flatten)]
        forms: Forms,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(patrol completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page of Patrol or of one command
    #[command(after_help = "Example:\n  patrol man route | man -l -")]
    Man {
        /// The command
        command: Option<String>,
    },
}

#[derive(Args)]
pub struct JobArgs {
    /// The longest gap, in cell widths; any number from 0, or inf [default: 0]
    #[arg(short, allow_hyphen_values = true, help_heading = "Rule")]
    pub k: Option<f64>,
    /// The longest gap, in map units
    #[arg(
        long,
        value_name = "LEN",
        conflicts_with = "k",
        allow_hyphen_values = true,
        help_heading = "Rule"
    )]
    pub max_gap: Option<f64>,
    /// 4, 8 (a diagonal is √2) or king (it is 1) [default: 4; 8 with a frame or a .scen]
    #[arg(long, value_parser = parse_moves, help_heading = "Rule")]
    pub moves: Option<Moves>,
    /// Let diagonals pass the corners of walls and obstacles
    #[arg(long, help_heading = "Rule")]
    pub cut_corners: bool,
    #[command(flatten)]
    pub map: MapArgs,
}

#[derive(Args)]
pub struct MapArgs {
    /// A matrix (.txt .csv .tsv, or - for standard input), .npy, .asc, .tif, .png, .pgm, .bmp,
    /// Moving AI .map or ROS .yaml
    pub map: PathBuf,
    /// All values that are free, such as 4, 41..43, -90.. or nodata, split by commas
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = "Map")]
    pub free: Vec<String>,
    /// Values that may be crossed, up to the limit
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = "Map")]
    pub obstacle: Vec<String>,
    /// Values that are never entered
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, help_heading = "Map")]
    pub wall: Vec<String>,
    /// Make a wall wherever this raster is not zero; may repeat
    #[arg(long, value_name = "RASTER", help_heading = "Map")]
    pub keep_out: Vec<PathBuf>,
    /// The cost of each cell, for the cheapest route in place of the shortest
    #[arg(long, value_name = "RASTER", help_heading = "Map")]
    pub cost: Option<PathBuf>,
    /// Grow obstacles and walls by this much, in map units (cell widths without a frame)
    #[arg(long, value_name = "LEN", allow_hyphen_values = true, help_heading = "Map")]
    pub radius: Option<f64>,
    /// Take the Nth data set of a Patrol Robot file, from 1, with its k
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Map")]
    pub set: Option<u64>,
}

#[derive(Args)]
pub struct StartArgs {
    /// A start; may repeat [default without a frame: the top-left cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true, help_heading = "Ends")]
    pub from: Vec<Place>,
    /// A start in the map's frame; may repeat
    #[arg(long, value_name = "X,Y", value_parser = xy, allow_hyphen_values = true, help_heading = "Ends")]
    pub from_xy: Vec<Place>,
}

#[derive(Args)]
pub struct EndArgs {
    #[command(flatten)]
    pub starts: StartArgs,
    /// A goal; may repeat [default without a frame: the bottom-right cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true, help_heading = "Ends")]
    pub to: Vec<Place>,
    /// A goal in the map's frame; may repeat
    #[arg(long, value_name = "X,Y", value_parser = xy, allow_hyphen_values = true, help_heading = "Ends")]
    pub to_xy: Vec<Place>,
}

#[derive(Args)]
pub struct Forms {
    /// Print JSON in place of the summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Draw in the terminal
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub show: bool,
    /// Save a picture as .png or .svg
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub draw: Option<PathBuf>,
}

fn cell(text: &str) -> Result<Place, &'static str> {
    pair(text).map(Place::Cell).ok_or("expected two whole numbers, such as 3,12")
}

fn xy(text: &str) -> Result<Place, &'static str> {
    pair(text).map(Place::Xy).ok_or("expected two numbers, such as -2.5,14")
}

fn pair<T: FromStr>(text: &str) -> Option<[T; 2]> {
    let (first, second) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
