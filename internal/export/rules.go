package export

import (
	"fmt"
	"strings"

	"serbench"
	"serbench/internal/schema"
	"serbench/support/readback"
)

// rulesSource spells r as a Go expression, without the fields that are zero.
func rulesSource(r readback.Rules) string {
	name := func(of string) string { return schema.Qualify(serbench.SupportPath("readback"), of) }
	var fields []string
	hazards := func(field string, all readback.Hazard) {
		var names []string
		for _, one := range all.Each() {
			names = append(names, name(one))
		}
		if names != nil {
			fields = append(fields, field+": "+strings.Join(names, " | "))
		}
	}
	flag := func(field string, set bool) {
		if set {
			fields = append(fields, field+": true")
		}
	}
	texts := func(field string, all []string) {
		if len(all) > 0 {
			fields = append(fields, fmt.Sprintf("%s: %#v", field, all))
		}
	}
	hazards("Changes", r.Changes)
	hazards("Refuses", r.Refuses)
	flag("MarksText", r.MarksText)
	flag("Always", r.Always)
	texts("Known", r.Known)
	texts("Delegated", r.Delegated)
	texts("Tags", r.Tags)
	flag("Generated", r.Generated)
	flag("IsTable", r.IsTable)
	flag("IsMessage", r.IsMessage)
	return name("Rules") + "{\n" + strings.Join(append(fields, "}"), ",\n")
}
