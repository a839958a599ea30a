package core

import "sync"

// Meanwhile starts work beside the caller, who must call wait. A panic in work is raised by wait, so
// that it ends one request and not the server.
func Meanwhile[T any](work func() (T, error)) (wait func() (T, error)) {
	wait = sync.OnceValues(work)
	go func() {
		defer func() { _ = recover() }()
		_, _ = wait()
	}()
	return wait
}
