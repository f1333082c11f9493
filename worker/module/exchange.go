package module

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"serbench/worker/check/evolution"
	"serbench/worker/check/transcript"
	"serbench/worker/codec"
	"serbench/worker/protocol"
)

// Two revisions of a module, or its builds with two versions of Go, meet through a file for each type.

func (w *worker) exchangeFile(name string) string {
	return filepath.Join(w.job.Exchange.Dir, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(name))))
}

func (w *worker) leave(s *subject) (v protocol.Verdict, err error) {
	if w.job.Exchange.Transcribed {
		entries := transcript.Take(s.Codec(s.Baseline), s.Inputs())
		v.Compared = len(entries)
		return v, protocol.SaveFile(w.exchangeFile(s.name), entries)
	}
	kept := s.Keeper(w.job.Exchange)(s.Baseline)
	v.Compared = len(kept)
	return v, protocol.SaveFile(w.exchangeFile(s.name), kept)
}

func (w *worker) collect(s *subject) (v protocol.Verdict, err error) {
	c, file := s.Codec(s.Baseline), w.exchangeFile(cmp.Or(s.Written, s.name))
	if w.job.Exchange.Transcribed {
		entries, err := protocol.LoadFile[[]transcript.Entry](file)
		v = transcript.Compare(entries, transcript.Take(c, s.Inputs()))
		v.Findings, v.Real = v.Findings.Where(s.concerns), s.real
		return v, err
	}
	if s.uses(protocol.DisallowUnknownFields) {
		c = c.Using(c.API.ThroughStreams(func(codec.Encoder) {}, func(d codec.Decoder) {
			if strict, ok := d.(interface{ DisallowUnknownFields() }); ok {
				strict.DisallowUnknownFields()
			}
		}))
	}
	kept, err := protocol.LoadFile[[]protocol.Kept](file)
	v.Compared, v.Findings = len(kept), slices.Concat(evolution.Check(c, kept, w.job.Exchange.Moved), evolution.Removed(c, kept))
	return v, err
}
