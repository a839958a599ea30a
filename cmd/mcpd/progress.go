package main

import (
	"os"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// newProgress returns a bar that counts up to total, or a spinner if total is negative. It draws on
// standard error, and only if that is a terminal. Close clears it.
func newProgress(description string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append([]progressbar.Option{
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionThrottle(100 * time.Millisecond),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
	}, options...)...)
}

// newByteProgress is newProgress for a count of bytes. The bar is an io.Writer.
func newByteProgress(description string, total int64) *progressbar.ProgressBar {
	return newProgress(description, total, progressbar.OptionShowBytes(true))
}

// storeLog shows on standard error what a store says of its long jobs, such as an upgrade.
func storeLog() hclog.Logger { return hclog.New(&hclog.LoggerOptions{DisableTime: true}) }
