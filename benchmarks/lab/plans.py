"""What happens to each stack. The faults of one round overlap."""

from benchmarks.lab import faults, kept_aside

PLANS = {
    "development-1": [
        [faults.app_killed],
        [faults.postgres_stopped],
        [faults.app_killed],
        [faults.failed_logins],
        [faults.table_locked],
    ],
    "development-2": [
        [faults.redis_stopped],
        [faults.bad_deploy],
        [faults.too_many_connections],
        [faults.table_renamed],
        [faults.upstream_timeouts],
    ],
    "development-3": [
        [faults.workers_killed],
        [faults.app_flapping],
        [faults.postgres_stopped],
        [faults.redis_stopped, faults.failed_logins],
    ],
    "development-4": [
        [faults.role_disabled],
        [faults.workers_frozen],
        [faults.redis_full],
        [faults.deploy_cannot_boot],
        [faults.static_file_unreadable],
    ],
    "development-5": [
        [faults.column_dropped],
        [faults.postgres_crashing],
        [faults.database_read_only, faults.redis_frozen],
        [faults.app_killed],
    ],
    "healthy": [[]] * 33,
    **kept_aside.PLANS,
}
