"""The work of each kind of job, as `run(job: RunningJob)`."""
