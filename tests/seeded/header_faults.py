"""Faults that are edits to a header-only wrapper: those in its calls to OpenCL, and the table of all."""

import boost_faults
import clhpp_faults
import header_past_bugs
from header_editing import Edit

EDITS = {
    "clhpp": [
        Edit(
            "blank_extra_log_entry",
            "error_mapping",
            "Puts a blank entry before the log of a build for one device",
            "CL/opencl.hpp",
            "BuildLogType buildLog(0);",
            "BuildLogType buildLog(SEEDED ? 1 : 0);",
        ),
        Edit(
            "terminating_nul_kept",
            "info_queries",
            "Keeps the terminating NUL in a string",
            "CL/opencl.hpp",
            "param->assign(begin(value), prev(end(value)));",
            "param->assign(begin(value), prev(end(value), SEEDED ? 0 : 1));",
        ),
        *clhpp_faults.EDITS,
        *header_past_bugs.CLHPP,
    ],
    "boost-compute": [
        Edit(
            "call_chosen_by_platform",
            "version_gating",
            "Chooses the 1.2 fill by the platform's version, where the device is older",
            "boost/compute/algorithm/fill.hpp",
            "queue.check_device_version(1, 2)",
            "(SEEDED ? queue.get_device().platform().check_version(1, 2) : queue.check_device_version(1, 2))",
        ),
        Edit(
            "empty_platform_breaks_enumeration",
            "error_mapping",
            "Fails to list any device when one platform has none",
            "boost/compute/platform.hpp",
            "if(ret == CL_DEVICE_NOT_FOUND){",
            "if(ret == CL_DEVICE_NOT_FOUND && !SEEDED){",
        ),
        Edit(
            "wait_list_emptied_by_copy",
            "events",
            "Copies a wait list without its events",
            "boost/compute/utility/wait_list.hpp",
            ": m_events(other.m_events)",
            ": m_events(SEEDED ? std::vector<event>() : other.m_events)",
        ),
        Edit(
            "memory_cache_ignores_options",
            "programs",
            "Leaves the options out of the key of its program cache",
            "boost/compute/utility/program_cache.hpp",
            "std::make_pair(key, options)",
            "std::make_pair(key, SEEDED ? std::string() : options)",
        ),
        *boost_faults.EDITS,
        *header_past_bugs.BOOST,
    ],
}
