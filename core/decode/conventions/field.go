package conventions

// Field is one thing that an attribute can say.
type Field uint8

// Fields. For most, the most trusted attribute wins.
const (
	Unknown Field = iota

	// Every attribute that holds Input or Output is kept. The others below are pieces or stand-ins.
	Input
	Output
	// Of PlainInput and of PlainOutput, the most trusted serves where there is no other content.
	PlainInput
	PlainOutput
	Instructions
	// InputValues is an array in which each item is JSON text.
	InputValues
	// OutputText, OutputReasoning and OutputToolCalls make one output together.
	OutputText
	OutputReasoning
	OutputToolCalls
	// Events is a JSON list of GenAI events.
	Events

	// These follow core.CorrelationKeys.
	Environment
	ServiceName
	ServiceVersion
	SessionID
	ThreadID
	UserID
	ResourceID
	RunID
	RequestID
	ExperimentID
	Release

	// These follow ParameterNames.
	Temperature
	TopP
	TopK
	MaxTokens
	Seed
	StopSequences
	ServiceTier

	// Count is a token count, a cost or an object of them, under a name that package usage reads.
	Count
	// UsageObject and CostObject are objects of counts and of amounts, whatever their keys are called.
	UsageObject
	CostObject
	// ProviderObject holds a provider's counts somewhere among other things.
	ProviderObject
	// CacheHit says that a cache answered, so that a cost of zero is true.
	CacheHit

	Project
	Kind
	Name
	RunName
	Metadata
	Parameters
	Tags
	// OtherUserID names the user in another way. Erasure follows it.
	OtherUserID
	ResponseModel
	RequestModel
	ResponseID
	Provider
	EntityKind
	EntityID
	EntityName
	ToolName
	AgentName
	// Callee is the model of a model call, and the entity of any other step.
	Callee
	HTTPMethod
	Database
	ErrorMessage
	ErrorKind
	ErrorStack

	// Turn names the prompt that a log event answers, and Duration is its step's, in milliseconds.
	Turn
	Duration
	// StepScores and RunScores are lists of evaluations.
	StepScores
	RunScores
	// Ignored is an attribute that does not mean what its plain name suggests.
	Ignored

	FieldCount
)

// Fields is a set of fields.
type Fields uint64

const _ Fields = 1 << (FieldCount - 1) // every field has its bit

// Between returns the fields from first to last.
func Between(first, last Field) Fields { return 2<<last - 1<<first }

// Has reports whether the field is in the set.
func (s Fields) Has(field Field) bool { return s&(1<<field) != 0 }

// ParameterNames names the fields from Temperature on.
var ParameterNames = [...]string{
	"temperature", "top_p", "top_k", "max_tokens", "seed", "stop_sequences", "service_tier",
}
