package core

import (
	"errors"
	"fmt"
)

// The classes of error that callers act on. Anything else is a fault of the server.
// No error holds a payload's text, since errors are logged.
var (
	ErrInvalid     = errors.New("invalid")
	ErrNotFound    = errors.New("not found")
	ErrTooLarge    = errors.New("over a limit")
	ErrUnavailable = errors.New("unavailable")
	// ErrDamaged says that the store does not hold what it should. The message names the remedy.
	ErrDamaged  = errors.New("damaged")
	ErrReplayed = errors.New("the ingest key was written before")
)

// Error is an error of one of the classes above, worded for the person who meets it.
type Error struct {
	Class error
	// Field is the parameter or field at fault, if one is.
	Field   string
	Message string
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Class }

// Errorf makes an error of a class.
func Errorf(class error, format string, args ...any) error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// FieldErrorf makes an ErrInvalid that names a parameter or field.
func FieldErrorf(field, format string, args ...any) error {
	return &Error{Class: ErrInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}
