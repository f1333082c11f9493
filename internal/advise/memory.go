package advise

import (
	"fmt"
	"slices"
)

// A candidate retains much more than the baseline if it passes both of these. Allocators round sizes up, which alone
// can make a difference of an eighth, or of a few words on a tiny record.
const (
	retainedRatio = 1.5
	retainedSlack = 64 // bytes
)

func (v decision) retainsMuch(c Candidate) bool {
	base := v.baseline.RetainedBytes
	return base > 0 && c.RetainedBytes > max(retainedRatio*base, base+retainedSlack)
}

// retention warns if a candidate's decoded records hold much more memory than the baseline's, and says what fixes that.
func (v decision) retention(c Candidate) []Remark {
	if !v.retainsMuch(c) {
		return nil
	}
	text := fmt.Sprintf("Warning: each record that it decodes keeps %.0f bytes alive, where one from %s keeps %.0f. Records that you hold on to will take %.1f times as much memory.",
		c.RetainedBytes, v.baseline.Name(), v.baseline.RetainedBytes, c.RetainedBytes/v.baseline.RetainedBytes)
	i := slices.IndexFunc(v.ranked, func(o Candidate) bool { return o.Codec.Library == c.Codec.Library && !v.retainsMuch(o) })
	switch {
	case i >= 0:
		text += fmt.Sprintf(" %s avoids this, and keeps %.0f.", v.ranked[i].Name(), v.ranked[i].RetainedBytes)
	case c.Traits.Copying != "":
		text += " To avoid this, set " + c.Traits.Copying + "."
	default:
		text += " serbench knows no option that avoids this, so copy the strings and slices that you keep."
	}
	return []Remark{{Text: text}}
}
