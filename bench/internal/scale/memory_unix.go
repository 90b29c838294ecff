//go:build unix

package scale

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// resetPeakMemory lowers this process's peak memory to what it now needs, since on Linux a child's record starts from that.
func resetPeakMemory() {
	if runtime.GOOS == "linux" {
		debug.FreeOSMemory()
		const resetPeak = "5"
		_ = os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0) // if it fails, the floor that is reported is higher
	}
}

func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on 32-bit systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
