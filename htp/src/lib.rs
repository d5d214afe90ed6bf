//! Qualcomm's HTP library behind a worker process.
