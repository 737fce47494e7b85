// Whether this page's contestant is to use WebGPU.
export const onGpu = new URLSearchParams(location.search).has('gpu');
