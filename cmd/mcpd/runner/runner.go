// Package runner has a command answer a dataset's case. The case goes in on standard input, and so
// never reaches a shell or a command line.
package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/experiment"
	"github.com/mcpd/mcpd/core/limits"
)

const (
	// complaintBytes bounds the standard error that explains a failure. More is dropped whole, since
	// part of a secret would escape redaction.
	complaintBytes = 64 << 10
	// strayPatience is how long a process that the command left behind may keep its output open.
	strayPatience = time.Second
)

// Command is a program, and the server that it sends its steps to.
type Command struct {
	Args                      []string
	Timeout                   time.Duration
	Endpoint, APIKey, Project string
}

// Answer runs the command for one trial, and leaves no process of it behind.
func (c *Command) Answer(ctx context.Context, trial *experiment.Trial) (string, error) {
	input, err := json.Marshal(trial.Case)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	answer, complaint := &capped{most: limits.AnswerBytes, overflow: cancel}, &capped{
		most:     complaintBytes,
		overflow: func() {},
	}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(input, '\n')), answer, complaint
	cmd.Env, cmd.WaitDelay = c.environment(trial), strayPatience
	err = runAsGroup(cmd)
	output := strings.TrimRight(string(answer.kept), "\r\n")
	switch {
	case answer.isOver:
		return "", fmt.Errorf("it printed more than %d bytes", limits.AnswerBytes)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case ctx.Err() != nil:
		err = fmt.Errorf("it did not end within %s", c.Timeout)
	}
	if said := strings.TrimSpace(string(complaint.kept)); said != "" && !complaint.isOver {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return output, err
}

// environment points an instrumented program's exporter at the server, and its steps at the trial's run.
func (c *Command) environment(trial *experiment.Trial) []string {
	// What is set for one signal would win over the settings below.
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		isOfExporter := strings.HasPrefix(name, "OTEL_EXPORTER_OTLP_")
		return isOfExporter && (strings.HasSuffix(name, "_ENDPOINT") || strings.HasSuffix(name, "_HEADERS")) ||
			name == "TRACESTATE"
	})
	var headers []string
	if c.APIKey != "" {
		headers = append(headers, "Authorization="+url.PathEscape("Bearer "+c.APIKey))
	}
	if c.Project != "" {
		headers = append(headers, types.ProjectHeader+"="+url.PathEscape(c.Project))
	}
	if len(headers) > 0 {
		variables = append(variables, "OTEL_EXPORTER_OTLP_HEADERS="+strings.Join(headers, ","))
	}
	resource := os.Getenv("OTEL_RESOURCE_ATTRIBUTES") + ",deployment.environment.name=" + core.EvaluationEnvironment +
		",mcpd.environment=" + core.EvaluationEnvironment
	return append(variables,
		fmt.Sprintf("TRACEPARENT=00-%s-%s-01", trial.TraceID, trial.SpanID),
		"OTEL_EXPORTER_OTLP_ENDPOINT="+c.Endpoint,
		"OTEL_RESOURCE_ATTRIBUTES="+strings.TrimPrefix(resource, ","),
	)
}

// capped keeps what is written to it, and calls overflow once that is too much.
type capped struct {
	kept     []byte
	most     int
	isOver   bool
	overflow func()
}

func (c *capped) Write(text []byte) (int, error) {
	if c.isOver = c.isOver || len(c.kept)+len(text) > c.most; c.isOver {
		c.overflow()
	} else {
		c.kept = append(c.kept, text...)
	}
	return len(text), nil
}
