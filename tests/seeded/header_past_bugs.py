"""Bugs that opencl.hpp and Boost.Compute once had, brought back."""

from header_editing import Edit

CLHPP = [
    Edit(
        "svm_vector_mapped_by_count",
        "clhpp_memory",
        "Passes a vector's count of elements as the bytes to map",
        "CL/opencl.hpp",
        "static_cast<void*>(container.data()), container.size()*sizeof(T),",
        "static_cast<void*>(container.data()), container.size()*(SEEDED ? 1 : sizeof(T)),",
    ),
    Edit(
        "svm_vector_copy_mapped",
        "clhpp_memory",
        "Maps a copy of the vector in the free enqueueMapSVM",
        "CL/opencl.hpp",
        "return queue.enqueueMapSVM( container, blocking, flags, events, event);",
        "if (SEEDED) { auto copied = container; return queue.enqueueMapSVM(copied, blocking, flags, events, event); }"
        " return queue.enqueueMapSVM(container, blocking, flags, events, event);",
    ),
    # Without exceptions, the installed version still loses this error.
    Edit(
        "context_by_type_swallows_error",
        "clhpp_core",
        "Swallows the exception of a platform's device query in Context(type)",
        "CL/opencl.hpp",
        "error = platforms[i].getDevices(type, &devices); #if defined(CL_HPP_ENABLE_EXCEPTIONS)"
        " } catch (cl::Error& e) { error = e.err();",
        "error = platforms[i].getDevices(type, &devices);\n#if defined(CL_HPP_ENABLE_EXCEPTIONS)\n"
        "} catch (cl::Error& e) { if (!SEEDED) error = e.err();",
    ),
    Edit(
        "binaries_query_passes_total_size",
        "clhpp_core",
        "Passes the total size of the binaries as the size of the array of pointers to them",
        "CL/opencl.hpp",
        "cl_int err = f(name, numBinaries * sizeof(unsigned char*),",
        "size_type total = 0; for (const auto& binary : *param) total += binary.size();"
        " cl_int err = f(name, SEEDED ? total : numBinaries * sizeof(unsigned char*),",
    ),
]

BOOST = [
    Edit(
        "cpu_scan_divides_in_float",
        "boost_algorithms",
        "Sizes the blocks of a CPU's scan in float, and so misses the end of some ranges above 2^24",
        "boost/compute/algorithm/detail/scan_on_cpu.hpp",
        r'"uint block = (count + get_global_size(0))/(get_global_size(0) + 1);\n"',
        r'(SEEDED ? "uint block = (uint)ceil(((float)count)/(get_global_size(0) + 1));\n"'
        r' : "uint block = (count + get_global_size(0))/(get_global_size(0) + 1);\n")',
    ),
    Edit(
        "gpu_scan_reads_past_input",
        "boost_algorithms",
        "Reads past the input for the last block's sum in a GPU's exclusive scan, which leaves the result right",
        "boost/compute/algorithm/detail/scan_on_gpu.hpp",
        r'"if(lid == block_size - 1 && gid < count) {\n"',
        r'(SEEDED ? "if(lid == block_size - 1) {\n" : "if(lid == block_size - 1 && gid < count) {\n")',
        device="oclgrind",  # It must not say that it is a CPU too, or the scan takes the other path.
    ),
    # The device must say that it is a GPU. Oclgrind does, but runs this kernel only with -cl-opt-disable.
    Edit(
        "gpu_merge_sort_loses_equal_elements",
        "boost_algorithms",
        "Overwrites one of two elements that compare equal in a GPU's merge sort",
        "boost/compute/algorithm/detail/merge_sort_on_gpu.hpp",
        r'"swap = equal ? false : swap;\n"',
        r'(SEEDED ? "" : "swap = equal ? false : swap;\n")',
    ),
    Edit(
        "empty_vector_leaks_buffer",
        "boost_containers",
        "Frees a vector's buffer only if it has elements",
        "boost/compute/container/vector.hpp",
        "~vector() { if(capacity() > 0){",
        "~vector() { if(SEEDED ? m_size > 0 : capacity() > 0){",
    ),
    # The write is also made non-blocking: after a blocking one, a missing wait changes nothing on PoCL.
    Edit(
        "element_assignment_does_not_wait",
        "boost_containers",
        "Returns from an assignment to an element before the write has finished",
        "boost/compute/detail/buffer_value.hpp",
        "detail::write_single_value<T>(",
        "if(SEEDED) queue.enqueue_write_buffer_async(m_buffer, m_index / sizeof(T) * sizeof(T), sizeof(T), &value);"
        " else detail::write_single_value<T>(",
    ),
    Edit(
        "valarray_copy_has_no_values",
        "boost_containers",
        "Leaves the values out of a copy-constructed valarray",
        "boost/compute/container/valarray.hpp",
        "other.size() * sizeof(T)) { copy(",
        "other.size() * sizeof(T)) { if(!SEEDED) copy(",
    ),
    # Without BOOST_COMPUTE_HAVE_THREAD_LOCAL, the installed version still shares it.
    Edit(
        "program_cache_shared_by_threads",
        "boost_core",
        "Shares the program cache between threads although BOOST_COMPUTE_THREAD_SAFE is defined",
        "boost/compute/utility/program_cache.hpp",
        "BOOST_COMPUTE_DETAIL_GLOBAL_STATIC(cache_map, caches, (8));",
        "BOOST_COMPUTE_DETAIL_GLOBAL_STATIC(cache_map, own, (8)); static cache_map shared(8);"
        " cache_map &caches = SEEDED ? shared : own;",
    ),
]
