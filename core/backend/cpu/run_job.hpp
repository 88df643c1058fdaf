#pragma once

#include <stop_token>

namespace voxloupe {

struct Job;

/// Runs a job on all cores. Throws Cancelled soon after a stop is requested.
void run_job(const Job& job, const std::stop_token& stop);

}  // namespace voxloupe
