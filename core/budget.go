package core

import "context"

type reserveKey struct{}

// WithReserve returns a context in which Reserve calls reserve.
func WithReserve(ctx context.Context, reserve func(ctx context.Context, bytes int64) error) context.Context {
	return context.WithValue(ctx, reserveKey{}, reserve)
}

// Reserve counts what a request reads against the memory that all requests share. A store calls it
// before it reads, with all the text that the call will then hold. That takes the place of the request's
// last reservation, so one that reads run after run is counted for one. If the bytes do not fit, the
// error is ErrUnavailable. Outside a request it does nothing.
func Reserve(ctx context.Context, bytes int64) error {
	if reserve, ok := ctx.Value(reserveKey{}).(func(context.Context, int64) error); ok {
		return reserve(ctx, bytes)
	}
	return nil
}
