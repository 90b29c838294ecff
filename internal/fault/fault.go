// Package fault names the steps that write to a workspace, so that tests can fail each of them in
// turn. It does no I/O and imports nothing from ibid.
package fault

import "sync/atomic"

var hook atomic.Pointer[func(step string) error]

// At is called before a write step. Outside tests it returns nil.
func At(step string) error {
	if fail := hook.Load(); fail != nil {
		return (*fail)(step)
	}
	return nil
}

// Inject makes At call fail, from any goroutine, until restore is called.
func Inject(fail func(step string) error) (restore func()) {
	hook.Store(&fail)
	return func() { hook.Store(nil) }
}
