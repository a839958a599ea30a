package conventions

// general is OpenTelemetry's conventions for what is not particular to models, and the bare keys
// that many senders share.
var general = Convention{
	Keys: map[Field][]string{
		ServiceName:    {"service.name"},
		ServiceVersion: {"service.version"},
		Environment:    {"deployment.environment.name", "deployment.environment"},
		SessionID:      {"session.id"},
		UserID:         {"user.id", "enduser.id"},
		OtherUserID:    {"user.email", "enduser.pseudo.id"},
		RequestID:      {"http.request.id"},
		ErrorMessage:   {"exception.message", "error.message", "error"},
		ErrorKind:      {"exception.type", "error.type"},
		ErrorStack:     {"exception.stacktrace", "error.stack_trace", "error.stack"},
		HTTPMethod:     {"http.request.method", "http.method"},
		Database:       {"db.system.name", "db.system"},
		Duration:       {"duration_ms"},

		PlainInput:  {"input", "prompt", "arguments"},
		PlainOutput: {"output", "response", "completion"},
	},
	Fails: map[string]string{"success": "false", "error": "true"},
	Unsaid: []string{
		"aws.", "browser.", "client.", "cloud.", "code.", "container.", "db.", "device.", "error.", "event.",
		"exception.", "faas.", "feature_flag.", "graphql.", "helm.", "host.", "http.", "k8s.", "log.", "messaging.",
		"net.", "network.", "next.", "os.", "otel.", "peer.", "process.", "rpc.", "server.", "service.",
		"telemetry.", "thread.name", "url.", "user_agent.",
	},
}
