package otlp

// general is OpenTelemetry's conventions for what is not particular to models.
var general = convention{
	keys: map[slot][]string{
		serviceName:    {"service.name"},
		serviceVersion: {"service.version"},
		environment:    {"deployment.environment.name", "deployment.environment"},
		sessionID:      {"session.id"},
		threadID:       {"thread.id"},
		userID:         {"user.id", "enduser.id"},
		requestID:      {"http.request.id"},
		toolName:       {"mcp.tool.name"},
		errorMessage:   {"exception.message", "error.message"},
		errorKind:      {"exception.type", "error.type"},
		errorStack:     {"exception.stacktrace", "error.stack_trace", "error.stack"},
		httpMethod:     {"http.request.method", "http.method"},
	},
}
