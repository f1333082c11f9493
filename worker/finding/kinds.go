package finding

import "slices"

// A Kind is a class of finding. Its name is saved in results.
type Kind string

// The kinds. docs/verification.md describes each.
const (
	Exposure      Kind = "exposure"
	InvalidOutput Kind = "invalid-output"
	Unchecked     Kind = "unchecked"
	Loss          Kind = "loss"
	Failure       Kind = "failure"
	Unsupported   Kind = "unsupported"
	CorruptInput  Kind = "corrupt-input"
	NoEvolution   Kind = "no-evolution"
	// These are differences from the baseline.
	Crash       Kind = "crash"
	LostError   Kind = "lost-error"
	TestedError Kind = "tested-error"
	Delegated   Kind = "delegated"
	ErrorType   Kind = "error-type"
	AfterError  Kind = "after-error"
	OtherBytes  Kind = "other-bytes"
	NotTested   Kind = "not-tested"
	Silent      Kind = "silent"
	Refusal     Kind = "refusal"
	Lenient     Kind = "lenient"

	Undetected       Kind = "undetected-damage"
	NotPortable      Kind = "not-portable"
	Reshaped         Kind = "reshaped"
	GoNames          Kind = "go-names"
	NotDeterministic Kind = "not-deterministic"
	Form             Kind = "form"
)

// A Class is all that advice, gates and reports know about a kind. Its texts may have the
// placeholders {codec}, {path}, {cause}, {detail}, {was}, {got}, {baseline}, {format} and {tag}.
type Class struct {
	Kind     Kind
	Severity Severity
	// Heading is what reports list it under. Neighbours may share one.
	Heading string
	// Label stands for it in a table.
	Label string
	// Says completes a sentence whose subject is the codec. The first key that fits is taken: the
	// finding's step and cause with a space between them, its cause, its step, or "".
	Says map[string]string
	// Shows words the example, if there is one.
	Shows string
	// Remedy is what to do if no variant of the library fixes it.
	Remedy string
	// HasVariants is set if a library's options can fix it.
	HasVariants bool
	// ByMode is set if it can differ between a codec's modes.
	ByMode bool
	// IsPublic is set if it never quotes a value, so that nothing in it has to be masked.
	IsPublic bool
	// HasValues is set if its example is two values. Otherwise that may be two error messages.
	HasValues bool
}

const (
	differs    = "Differences from {baseline}"
	cannotUse  = "Codecs that cannot encode your data"
	foreign    = "Problems for readers in other languages"
	becomes    = "for example, {was} becomes {got}"
	withEither = "{baseline} gives {was}, and {codec} gives {got}"
)

// classes lists them in the order in which reports show them, the worst first.
var classes = []Class{
	{
		Kind: Exposure, Severity: Unsafe, Heading: "Hidden fields that would be written", Label: "writes hidden fields", HasVariants: true,
		Says:   map[string]string{"": "writes {path}, which {baseline} leaves out"},
		Remedy: `Make the field unexported, or tag it {tag}:"-".`,
	},
	{
		Kind: InvalidOutput, Severity: Unsafe, Heading: "Invalid output", Label: "writes invalid output", HasVariants: true,
		Says:  map[string]string{"": "writes invalid {format} for some ordinary strings in {path}"},
		Shows: "{detail}",
	},
	{
		Kind: Unchecked, Severity: Unsafe, Heading: "Codecs that could not be checked", Label: "not checked",
		Says:  map[string]string{"": "could not be checked for hidden fields"},
		Shows: "{detail}",
	},
	{
		Kind: Loss, Severity: Lossy, Heading: "Lost data", Label: "loses data", HasVariants: true, ByMode: true, HasValues: true,
		Says: map[string]string{
			"time-precision":   "drops fractions of a second from {path}",
			"number-precision": "rounds numbers in {path}",
			"negative-zero":    "turns -0 into 0 in {path}",
			"pointer-to-nil":   "returns nil for a non-nil pointer in {path}",
			"nil-to-value":     "returns a value for nil in {path}",
			"dropped":          "drops the value of {path}",
			"length":           "changes the length of {path}",
			"map-key":          "loses keys of {path}",
			"type":             "changes the type of the value in {path}",
			LeftOut:            "does not write {path}, which {baseline} writes",
			"":                 "changes the value of {path}",
		},
		Shows: becomes,
	},
	{
		Kind: Failure, Severity: Unusable, Heading: cannotUse, Label: "fails", HasVariants: true, ByMode: true,
		Says: map[string]string{"": "fails: {detail}"},
	},
	{
		Kind: Unsupported, Severity: Unusable, Heading: cannotUse, Label: "unsupported", HasVariants: true, ByMode: true,
		Says: map[string]string{"": "does not support this data: {detail}"},
	},
	{
		Kind: CorruptInput, Severity: Fragile, Heading: "Crashes on corrupt input", Label: "can crash on corrupt input", HasVariants: true,
		Says:   map[string]string{"": "can crash on corrupt input"},
		Shows:  "{detail}",
		Remedy: "Validate untrusted input before decoding it, as the package that serbench export writes does.",
	},
	{
		Kind: NoEvolution, Severity: Fragile, Heading: "Changes to the type", Label: "breaks when a field is added",
		Says:   map[string]string{"": "cannot read old data once a field is added to the type"},
		Remedy: "No option fixes this, so use it only where the schema is stored with the data.",
	},
	{
		Kind: Crash, Severity: Incompatible, Heading: differs, Label: "crashes", HasVariants: true,
		Says:  map[string]string{string(Writing): "crashes while writing {path}", Concurrent: "crashes when it is used concurrently, in a build that checks pointers", "": "crashes while reading {path}"},
		Shows: "{got}",
	},
	{
		Kind: Silent, Severity: Incompatible, Heading: differs, Label: "differs without an error", HasVariants: true, HasValues: true,
		Says: map[string]string{
			"writes added-key":       "writes a key for {path} that {baseline} leaves out",
			"writes missing-key":     "leaves out {path}, which {baseline} writes",
			"writes renamed-key":     "writes {path} under another key than {baseline} does",
			"writes " + InvalidBytes: "writes invalid {format} for {path}",
			"writes " + Formatting:   "formats its output otherwise than {baseline} does",
			CleanEnd:                 "reports a normal end of the stream, where {baseline} returns an error",
			Accepted:                 "returns no error where {baseline} does",
			string(Writing):          "writes another value for {path} than {baseline} does",
			string(BaselineReads):    "writes bytes from which {baseline} reads another value for {path}",
			string(ReadingSample):    "reads another value for {path} from your own data than {baseline} does",
			"":                       "reads another value for {path} than {baseline} does",
		},
		Shows: withEither,
	},
	{
		Kind: LostError, Severity: Incompatible, Heading: differs, Label: "loses your errors",
		Says:  map[string]string{"": "returns an error in which errors.Is and errors.As no longer find your own"},
		Shows: withEither,
	},
	{
		Kind: TestedError, Severity: Incompatible, Heading: differs, Label: "breaks your error handling", IsPublic: true,
		Says:  map[string]string{"": "does not return {cause}, which the code at {detail} looks for"},
		Shows: "it returns {got}",
	},
	{
		Kind: Delegated, Severity: Incompatible, Heading: differs, Label: "only partly checked", IsPublic: true,
		Says:   map[string]string{"": "was checked only at the top level, because {detail} calls {baseline} itself, so its compatibility and its gain after a swap of imports are not known"},
		Remedy: "Run serbench swap ./... to check and time the real change.",
	},
	{
		Kind: Refusal, Severity: Note, Heading: differs, Label: "returns an error where the baseline does not", HasVariants: true,
		Says: map[string]string{
			NoMethod:              "has no method {detail}",
			string(Writing):       "refuses to write {path}, which {baseline} writes",
			string(BaselineReads): "writes bytes for {path} that {baseline} then refuses to read",
			"":                    "refuses to read {path}, which {baseline} reads",
		},
		Shows: "{got}",
	},
	{
		Kind: Lenient, Severity: Note, Heading: differs, Label: "returns no error where the baseline does",
		Says:  map[string]string{string(Writing): "writes {path}, which {baseline} refuses to write", "": "reads {path}, which {baseline} refuses to read"},
		Shows: "{baseline} reports: {was}",
	},
	{
		Kind: ErrorType, Severity: Note, Heading: differs, Label: "has other error types", IsPublic: true,
		Says:  map[string]string{"": "does not return {cause} where {baseline} does"},
		Shows: "it returns {got}",
	},
	{
		Kind: AfterError, Severity: Note, Heading: differs, Label: "leaves other values after an error", HasValues: true,
		Says:  map[string]string{"": "leaves another value in {path} after an error than {baseline} does"},
		Shows: withEither,
	},
	{
		Kind: OtherBytes, Severity: Note, Heading: differs, Label: "writes other bytes", HasValues: true,
		Says:  map[string]string{"": "writes the same content as {baseline} in other bytes"},
		Shows: withEither,
	},
	{
		Kind: NotTested, Severity: Note, Heading: differs, Label: "not tested", IsPublic: true,
		Says: map[string]string{"": "was not tested {detail}"},
	},
	{
		Kind: Undetected, Severity: Note, Heading: "Damage that goes unnoticed", Label: "misses damage", IsPublic: true, HasVariants: true,
		Says:  map[string]string{"": "can read damaged bytes as an empty record, without an error"},
		Shows: "{detail}",
	},
	{
		Kind: NotPortable, Severity: Note, Heading: foreign, Label: "Go only", HasVariants: true,
		Says:  map[string]string{NoLibraries: "writes {format}, which only Go programs can read", "": "writes {path} in a form that other languages cannot read"},
		Shows: "{detail}",
	},
	{
		Kind: Reshaped, Severity: Note, Heading: foreign, Label: "changes what other languages see", HasValues: true,
		Says: map[string]string{
			"renamed-key": "writes {path} under another key than {baseline} does",
			"added-key":   "writes a key for {path} that {baseline} leaves out",
			"missing-key": "leaves out {path}, which {baseline} writes",
			"value":       "writes another value for {path} than {baseline} does",
			"":            "writes {path} as {cause}",
		},
		Shows: becomes,
	},
	{
		Kind: GoNames, Severity: Note, Heading: foreign, Label: "ignores json tags", IsPublic: true, HasVariants: true,
		Says:  map[string]string{"": "uses Go's field names as keys, and not the names in json tags"},
		Shows: "for example, {path} is {detail}",
	},
	{
		Kind: NotDeterministic, Severity: Note, Heading: "Output that is not deterministic", Label: "not deterministic",
		Says: map[string]string{"": "can write different bytes for equal values of {path}"},
	},
	{
		Kind: Form, Severity: Note, Heading: "Changes that lose no data", Label: "changes Go forms", ByMode: true, HasValues: true,
		Says: map[string]string{
			"empty-to-nil": "returns nil for an empty {path}",
			"nil-to-empty": "returns an empty {path} for nil",
			"dynamic-type": "returns another Go type in {path}",
			"time-zone":    "returns {path} in another time zone",
			"zone-name":    "drops the name of the time zone from {path}",
			"":             "returns {path} with the same value in another representation",
		},
		Shows: becomes,
	},
}

// NoLibraries is the cause of a [NotPortable] finding about a whole format.
const NoLibraries = "no-libraries"

// Classes returns them all, in the order in which reports show them.
func Classes() []Class { return slices.Clone(classes) }

// Class returns that of the finding's kind. A result from a newer serbench may have a kind that this
// one lacks, which then keeps its saved severity.
func (f Finding) Class() Class {
	if i := f.order(); i >= 0 {
		return classes[i]
	}
	name := string(f.Kind)
	return Class{Kind: f.Kind, Severity: f.Severity, Heading: name, Label: name, Says: map[string]string{"": "has the finding " + name + " at {path}"}}
}
