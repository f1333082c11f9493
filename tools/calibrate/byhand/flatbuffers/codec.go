// Package flatbuffers makes the calls on Builder and Table that flatc's code for users would.
package flatbuffers

import (
	"bytes"
	"sync"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"serbench/workloads/users"
)

type offset = flatbuffers.UOffsetT

// The kinds of value in Metadata. Each is also the slot that holds it.
const (
	boolKind = iota + 1
	intKind
	floatKind
	textKind
)

type builder struct {
	*flatbuffers.Builder
	stack []offset // the elements of the vectors that are being built
}

var builders = sync.Pool{New: func() any { return &builder{Builder: flatbuffers.NewBuilder(1024)} }}

// Marshal encodes a user.
func Marshal(u *users.User) ([]byte, error) {
	b := builders.Get().(*builder)
	return b.finish(b.user(u)), nil
}

// MarshalBatch encodes many.
func MarshalBatch(all *[]users.User) ([]byte, error) {
	b := builders.Get().(*builder)
	for i := range *all {
		b.push(b.user(&(*all)[i]))
	}
	return b.finish(b.table(b.vector(len(*all)))), nil
}

func (b *builder) finish(root offset) []byte {
	b.Finish(root)
	data := bytes.Clone(b.FinishedBytes())
	b.Reset()
	builders.Put(b)
	return data
}

func (b *builder) push(o offset) { b.stack = append(b.stack, o) }

// vector writes the last n offsets that were pushed.
func (b *builder) vector(n int) offset {
	b.StartVector(4, n, 4)
	for i := range n {
		b.PrependUOffsetT(b.stack[len(b.stack)-1-i])
	}
	b.stack = b.stack[:len(b.stack)-n]
	return b.EndVector(n)
}

// table writes one whose fields are all offsets.
func (b *builder) table(fields ...offset) offset {
	b.StartObject(len(fields))
	for slot, o := range fields {
		b.PrependUOffsetTSlot(slot, o, 0)
	}
	return b.EndObject()
}

func (b *builder) texts(all []string) offset {
	for _, text := range all {
		b.push(b.CreateString(text))
	}
	return b.vector(len(all))
}

func (b *builder) user(u *users.User) offset {
	for key, value := range u.Metadata {
		b.push(b.table(b.CreateString(key), b.value(value)))
	}
	fields := [...]offset{b.vector(len(u.Metadata)), b.CreateString(u.Name), b.CreateString(u.Email), b.profile(&u.Profile), b.settings(&u.Settings), b.texts(u.Tags)}
	b.StartObject(10)
	b.PrependInt64Slot(6, u.ID, 0)
	b.PrependInt64Slot(7, int64(u.Age), 0)
	b.PrependInt64Slot(8, u.CreatedAt.UnixNano(), 0)
	for slot, o := range fields {
		b.PrependUOffsetTSlot(slot, o, 0)
	}
	b.PrependBoolSlot(9, u.IsActive, false)
	return b.EndObject()
}

func (b *builder) value(value any) offset {
	var text offset
	if s, ok := value.(string); ok {
		text = b.CreateString(s)
	}
	b.StartObject(textKind + 1)
	switch x := value.(type) {
	case bool:
		b.PrependBoolSlot(boolKind, x, false)
		b.PrependUint8Slot(0, boolKind, 0)
	case int:
		b.PrependInt64Slot(intKind, int64(x), 0)
		b.PrependUint8Slot(0, intKind, 0)
	case float64:
		b.PrependFloat64Slot(floatKind, x, 0)
		b.PrependUint8Slot(0, floatKind, 0)
	case string:
		b.PrependUOffsetTSlot(textKind, text, 0)
		b.PrependUint8Slot(0, textKind, 0)
	}
	return b.EndObject()
}

func (b *builder) profile(p *users.Profile) offset {
	for _, link := range p.SocialLinks {
		b.push(b.table(b.CreateString(link.Platform), b.CreateString(link.URL)))
	}
	links, prefs := b.vector(len(p.SocialLinks)), &p.Preferences
	for channel, on := range prefs.Notifications {
		key := b.CreateString(channel)
		b.StartObject(2)
		b.PrependUOffsetTSlot(0, key, 0)
		b.PrependBoolSlot(1, on, false)
		b.push(b.EndObject())
	}
	notifications := b.vector(len(prefs.Notifications))
	b.StartObject(3)
	b.PrependBoolSlot(0, prefs.Privacy.ProfilePublic, false)
	b.PrependBoolSlot(1, prefs.Privacy.EmailVisible, false)
	b.PrependBoolSlot(2, prefs.Privacy.ShowActivity, false)
	privacy := b.EndObject()
	return b.table(b.CreateString(p.FirstName), b.CreateString(p.LastName), b.CreateString(p.Bio), b.CreateString(p.Avatar), links,
		b.table(b.CreateString(prefs.Theme), b.CreateString(prefs.Language), notifications, privacy))
}

func (b *builder) settings(s *users.Settings) offset {
	for name, limit := range s.Limits {
		key := b.CreateString(name)
		b.StartObject(2)
		b.PrependInt64Slot(1, int64(limit), 0)
		b.PrependUOffsetTSlot(0, key, 0)
		b.push(b.EndObject())
	}
	return b.table(b.vector(len(s.Limits)), b.CreateString(s.Language), b.CreateString(s.TimeZone), b.texts(s.Features))
}

// Unmarshal decodes a user.
func Unmarshal(data []byte, u *users.User) error {
	t := root(data)
	t.user(u)
	return nil
}

// UnmarshalBatch decodes many.
func UnmarshalBatch(data []byte, all *[]users.User) error {
	t := root(data)
	at, n := t.vector(0)
	*all = make([]users.User, n)
	for i := range *all {
		u := t.at(at + offset(4*i))
		u.user(&(*all)[i])
	}
	return nil
}

type table struct{ flatbuffers.Table }

func root(data []byte) table {
	return table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

func slot(i int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*i) }

func (t *table) at(p offset) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(p)}}
}
func (t *table) child(i int) table { return t.at(t.Pos + offset(t.Offset(slot(i)))) }
func (t *table) text(i int) string { return string(t.ByteVector(t.Pos + offset(t.Offset(slot(i))))) }

func (t *table) vector(i int) (first offset, n int) {
	o := offset(t.Offset(slot(i)))
	return t.Vector(o), t.VectorLen(o)
}

func (t *table) texts(i int) []string {
	at, n := t.vector(i)
	all := make([]string, n)
	for j := range all {
		all[j] = string(t.ByteVector(at + offset(4*j)))
	}
	return all
}

func entries[V any](t *table, i int, value func(entry table) V) map[string]V {
	at, n := t.vector(i)
	m := make(map[string]V, n)
	for j := range n {
		entry := t.at(at + offset(4*j))
		m[entry.text(0)] = value(entry)
	}
	return m
}

func (t *table) user(u *users.User) {
	p, s := t.child(3), t.child(4)
	prefs := p.child(5)
	privacy := prefs.child(3)
	links, n := p.vector(4)
	*u = users.User{
		Metadata: entries(t, 0, value), Name: t.text(1), Email: t.text(2), Tags: t.texts(5), ID: t.GetInt64Slot(slot(6), 0),
		Age: int(t.GetInt64Slot(slot(7), 0)), CreatedAt: time.Unix(0, t.GetInt64Slot(slot(8), 0)).UTC(), IsActive: t.GetBoolSlot(slot(9), false),
		Settings: users.Settings{
			Limits:   entries(&s, 0, func(e table) int { return int(e.GetInt64Slot(slot(1), 0)) }),
			Language: s.text(1), TimeZone: s.text(2), Features: s.texts(3),
		},
		Profile: users.Profile{
			FirstName: p.text(0), LastName: p.text(1), Bio: p.text(2), Avatar: p.text(3), SocialLinks: make([]users.Link, n),
			Preferences: users.Preferences{
				Theme: prefs.text(0), Language: prefs.text(1),
				Notifications: entries(&prefs, 2, func(e table) bool { return e.GetBoolSlot(slot(1), false) }),
				Privacy: users.PrivacySettings{
					ProfilePublic: privacy.GetBoolSlot(slot(0), false), EmailVisible: privacy.GetBoolSlot(slot(1), false), ShowActivity: privacy.GetBoolSlot(slot(2), false),
				},
			},
		},
	}
	for i := range n {
		link := p.at(links + offset(4*i))
		u.Profile.SocialLinks[i] = users.Link{Platform: link.text(0), URL: link.text(1)}
	}
}

func value(entry table) any {
	v := entry.child(1)
	switch v.GetUint8Slot(slot(0), 0) {
	case boolKind:
		return v.GetBoolSlot(slot(boolKind), false)
	case intKind:
		return int(v.GetInt64Slot(slot(intKind), 0))
	case floatKind:
		return v.GetFloat64Slot(slot(floatKind), 0)
	}
	return v.text(textKind)
}
