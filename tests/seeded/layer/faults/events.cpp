#include "../fault.hpp"

FAULT(fill_forgets_wait_list, "Drops the wait list of a fill") { ALTER(clEnqueueFillBuffer, drop_wait_list); }

FAULT(unmap_forgets_wait_list, "Drops the wait list of an unmap") { ALTER(clEnqueueUnmapMemObject, drop_wait_list); }

FAULT(launch_waits_for_first_event_only, "Passes only the first event of a launch's wait list") {
  ALTER(clEnqueueNDRangeKernel, [](auto&... arguments) {
    auto& count = from_end<3>(arguments...);
    count = std::min(count, 1U);
  });
}

FAULT(wait_for_last_event_only, "Waits only for the last event of a list") {
  ALTER(clWaitForEvents, [](auto& count, auto& events) {
    if (count < 2) return;
    events += count - 1;
    count = 1;
  });
}

FAULT(barrier_is_a_marker, "Enqueues a marker for a barrier") {
  wrapper.clEnqueueBarrierWithWaitList = driver.clEnqueueMarkerWithWaitList;
}

FAULT(finish_only_flushes, "Flushes where it should finish") { wrapper.clFinish = driver.clFlush; }

FAULT(failed_event_taken_for_complete, "Hides the failure of an event that it waited for") {
  AFTER(clWaitForEvents, [](cl_int& status, auto...) {
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) status = CL_SUCCESS;
  });
}

FAULT(callback_always_for_completion, "Registers every event callback for CL_COMPLETE") {
  ALTER(clSetEventCallback, [](auto, auto& status, auto...) { status = CL_COMPLETE; });
}

FAULT(user_event_error_replaced, "Sets -1 for any failing status of a user event") {
  ALTER(clSetUserEventStatus, [](auto, auto& status) { status = std::max(status, -1); });
}

FAULT(profiling_submit_for_queued, "Answers the time of queueing with the time of submission") {
  ALTER(clGetEventProfilingInfo, [](auto, auto& name, auto...) {
    if (name == CL_PROFILING_COMMAND_QUEUED) name = CL_PROFILING_COMMAND_SUBMIT;
  });
}

FAULT(out_of_order_flag_dropped, "Passes on only a queue's profiling flag") {
  ALTER(clCreateCommandQueueWithProperties, [](auto, auto, auto& properties, auto) {
    if (properties == nullptr || properties[0] != CL_QUEUE_PROPERTIES) return;
    const cl_queue_properties bits = properties[1] & CL_QUEUE_PROFILING_ENABLE;
    properties = kept(std::vector<cl_queue_properties>{CL_QUEUE_PROPERTIES, bits, 0}).data();
  });
}
