//! Names a search by all that must stay the same for it to go on.

use gavel_build::plan::{Settings, Setup};
use gavel_os::{Limits, files};
use gavel_text::units::MIB;

/// Stored searches are found by this key, so its parts and their order are a format.
pub fn search_key(setup: &Setup, is_on_cluster: bool) -> u128 {
    let Settings {
        time_limit,
        memory_limit,
        output_limit,
        rules,
        input_file,
        output_file,
        passes,
        goal,
        stops: Limits { cpu, wall, memory_bytes, stack_bytes, file_bytes },
        env,
        params,
    } = &setup.settings;
    let limits = (time_limit, memory_limit, output_limit);
    let judging = (rules, input_file, output_file, passes, goal);
    let has_little_memory = memory_limit.0 < 128 * MIB;
    let stops = (cpu, wall, memory_bytes, stack_bytes, file_bytes, has_little_memory);
    let programs = (&setup.solution, &setup.jury);
    files::fingerprint(&(programs, limits, judging, stops, env, params, is_on_cluster))
}
