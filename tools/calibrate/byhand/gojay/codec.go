// Package gojay has gojay's methods for users. As in the code of its own generator,
// null is not told from an empty list or map.
package gojay

import (
	"time"

	"github.com/francoispqt/gojay"

	"serbench/workloads/users"
)

// Marshal encodes a user.
func Marshal(u *users.User) ([]byte, error) { return gojay.MarshalJSONObject((*user)(u)) }

// Unmarshal decodes a user.
func Unmarshal(data []byte, u *users.User) error { return gojay.UnmarshalJSONObject(data, (*user)(u)) }

// MarshalBatch encodes many.
func MarshalBatch(all *[]users.User) ([]byte, error) { return gojay.MarshalJSONArray((*batch)(all)) }

// UnmarshalBatch decodes many.
func UnmarshalBatch(data []byte, all *[]users.User) error {
	return gojay.UnmarshalJSONArray(data, (*batch)(all))
}

// grow adds an element to a list, and returns it.
func grow[S ~[]E, E any](list *S) *E {
	if *list == nil {
		*list = make(S, 0, 4)
	}
	var zero E
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

type batch []users.User

func (*batch) IsNil() bool { return false }

func (b *batch) MarshalJSONArray(enc *gojay.Encoder) {
	for i := range *b {
		enc.Object((*user)(&(*b)[i]))
	}
}

func (b *batch) UnmarshalJSONArray(dec *gojay.Decoder) error { return dec.Object((*user)(grow(b))) }

type user users.User

func (*user) IsNil() bool { return false }
func (*user) NKeys() int  { return 0 }

func (u *user) MarshalJSONObject(enc *gojay.Encoder) {
	enc.Int64Key("id", u.ID)
	enc.StringKey("name", u.Name)
	enc.StringKey("email", u.Email)
	enc.IntKey("age", u.Age)
	enc.BoolKey("is_active", u.IsActive)
	enc.ObjectKey("profile", (*profile)(&u.Profile))
	enc.ObjectKey("settings", (*settings)(&u.Settings))
	enc.ArrayKey("tags", (*texts)(&u.Tags))
	enc.ObjectKey("metadata", metadata(u.Metadata))
	enc.TimeKey("created_at", &u.CreatedAt, time.RFC3339Nano)
}

func (u *user) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "id":
		return dec.Int64(&u.ID)
	case "name":
		return dec.String(&u.Name)
	case "email":
		return dec.String(&u.Email)
	case "age":
		return dec.Int(&u.Age)
	case "is_active":
		return dec.Bool(&u.IsActive)
	case "profile":
		return dec.Object((*profile)(&u.Profile))
	case "settings":
		return dec.Object((*settings)(&u.Settings))
	case "tags":
		return dec.Array((*texts)(&u.Tags))
	case "metadata":
		u.Metadata = map[string]any{}
		return dec.Object(metadata(u.Metadata))
	case "created_at":
		return dec.Time(&u.CreatedAt, time.RFC3339Nano)
	}
	return nil
}

type profile users.Profile

func (*profile) IsNil() bool { return false }
func (*profile) NKeys() int  { return 0 }

func (p *profile) MarshalJSONObject(enc *gojay.Encoder) {
	enc.StringKey("first_name", p.FirstName)
	enc.StringKey("last_name", p.LastName)
	enc.StringKey("bio", p.Bio)
	enc.StringKey("avatar", p.Avatar)
	enc.ArrayKey("social_links", (*links)(&p.SocialLinks))
	enc.ObjectKey("preferences", (*preferences)(&p.Preferences))
}

func (p *profile) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "first_name":
		return dec.String(&p.FirstName)
	case "last_name":
		return dec.String(&p.LastName)
	case "bio":
		return dec.String(&p.Bio)
	case "avatar":
		return dec.String(&p.Avatar)
	case "social_links":
		return dec.Array((*links)(&p.SocialLinks))
	case "preferences":
		return dec.Object((*preferences)(&p.Preferences))
	}
	return nil
}

type links []users.Link

func (*links) IsNil() bool { return false }

func (l *links) MarshalJSONArray(enc *gojay.Encoder) {
	for i := range *l {
		enc.Object((*link)(&(*l)[i]))
	}
}

func (l *links) UnmarshalJSONArray(dec *gojay.Decoder) error { return dec.Object((*link)(grow(l))) }

type link users.Link

func (*link) IsNil() bool { return false }
func (*link) NKeys() int  { return 0 }

func (l *link) MarshalJSONObject(enc *gojay.Encoder) {
	enc.StringKey("platform", l.Platform)
	enc.StringKey("url", l.URL)
}

func (l *link) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "platform":
		return dec.String(&l.Platform)
	case "url":
		return dec.String(&l.URL)
	}
	return nil
}

type preferences users.Preferences

func (*preferences) IsNil() bool { return false }
func (*preferences) NKeys() int  { return 0 }

func (p *preferences) MarshalJSONObject(enc *gojay.Encoder) {
	enc.StringKey("theme", p.Theme)
	enc.StringKey("language", p.Language)
	enc.ObjectKey("notifications", switches(p.Notifications))
	enc.ObjectKey("privacy", (*privacy)(&p.Privacy))
}

func (p *preferences) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "theme":
		return dec.String(&p.Theme)
	case "language":
		return dec.String(&p.Language)
	case "notifications":
		p.Notifications = map[string]bool{}
		return dec.Object(switches(p.Notifications))
	case "privacy":
		return dec.Object((*privacy)(&p.Privacy))
	}
	return nil
}

type privacy users.PrivacySettings

func (*privacy) IsNil() bool { return false }
func (*privacy) NKeys() int  { return 0 }

func (p *privacy) MarshalJSONObject(enc *gojay.Encoder) {
	enc.BoolKey("profile_public", p.ProfilePublic)
	enc.BoolKey("email_visible", p.EmailVisible)
	enc.BoolKey("show_activity", p.ShowActivity)
}

func (p *privacy) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "profile_public":
		return dec.Bool(&p.ProfilePublic)
	case "email_visible":
		return dec.Bool(&p.EmailVisible)
	case "show_activity":
		return dec.Bool(&p.ShowActivity)
	}
	return nil
}

type settings users.Settings

func (*settings) IsNil() bool { return false }
func (*settings) NKeys() int  { return 0 }

func (s *settings) MarshalJSONObject(enc *gojay.Encoder) {
	enc.StringKey("language", s.Language)
	enc.StringKey("timezone", s.TimeZone)
	enc.ArrayKey("features", (*texts)(&s.Features))
	enc.ObjectKey("limits", limits(s.Limits))
}

func (s *settings) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	switch key {
	case "language":
		return dec.String(&s.Language)
	case "timezone":
		return dec.String(&s.TimeZone)
	case "features":
		return dec.Array((*texts)(&s.Features))
	case "limits":
		s.Limits = map[string]int{}
		return dec.Object(limits(s.Limits))
	}
	return nil
}

type texts []string

func (*texts) IsNil() bool { return false }

func (t *texts) MarshalJSONArray(enc *gojay.Encoder) {
	for _, text := range *t {
		enc.String(text)
	}
}

func (t *texts) UnmarshalJSONArray(dec *gojay.Decoder) error { return dec.String(grow(t)) }

type switches map[string]bool

func (switches) IsNil() bool { return false }
func (switches) NKeys() int  { return 0 }

func (m switches) MarshalJSONObject(enc *gojay.Encoder) {
	for key, on := range m {
		enc.BoolKey(key, on)
	}
}

func (m switches) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	var on bool
	err := dec.Bool(&on)
	m[key] = on
	return err
}

type limits map[string]int

func (limits) IsNil() bool { return false }
func (limits) NKeys() int  { return 0 }

func (m limits) MarshalJSONObject(enc *gojay.Encoder) {
	for key, limit := range m {
		enc.IntKey(key, limit)
	}
}

func (m limits) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	var limit int
	err := dec.Int(&limit)
	m[key] = limit
	return err
}

type metadata map[string]any

func (metadata) IsNil() bool { return false }
func (metadata) NKeys() int  { return 0 }

func (m metadata) MarshalJSONObject(enc *gojay.Encoder) {
	for key, value := range m {
		enc.AddInterfaceKey(key, value)
	}
}

func (m metadata) UnmarshalJSONObject(dec *gojay.Decoder, key string) error {
	var value any
	err := dec.Interface(&value)
	m[key] = value
	return err
}
