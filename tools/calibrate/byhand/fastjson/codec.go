// Package fastjson builds users in fastjson's arena, and reads them with its getters.
package fastjson

import (
	"bytes"
	"sync"
	"time"

	"github.com/valyala/fastjson"

	"serbench/workloads/users"
)

type writer struct {
	fastjson.Arena
	out []byte
}

var (
	writers = sync.Pool{New: func() any { return new(writer) }}
	parsers fastjson.ParserPool
)

// Marshal encodes a user.
func Marshal(u *users.User) ([]byte, error) {
	w := writers.Get().(*writer)
	defer writers.Put(w)
	w.out = w.user(u).MarshalTo(w.out[:0])
	return bytes.Clone(w.out), nil
}

// MarshalBatch encodes many.
func MarshalBatch(all *[]users.User) ([]byte, error) {
	w := writers.Get().(*writer)
	defer writers.Put(w)
	w.out = append(w.out[:0], '[')
	for i := range *all {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.out = w.user(&(*all)[i]).MarshalTo(w.out)
	}
	w.out = append(w.out, ']')
	return bytes.Clone(w.out), nil
}

func (w *writer) user(u *users.User) *fastjson.Value {
	w.Reset()
	o, metadata := w.NewObject(), w.NewObject()
	for key, value := range u.Metadata {
		switch x := value.(type) {
		case string:
			metadata.Set(key, w.NewString(x))
		case int:
			metadata.Set(key, w.NewNumberInt(x))
		case bool:
			metadata.Set(key, w.flag(x))
		case float64:
			metadata.Set(key, w.NewNumberFloat64(x))
		}
	}
	var instant [40]byte
	o.Set("id", w.NewNumberInt(int(u.ID)))
	o.Set("name", w.NewString(u.Name))
	o.Set("email", w.NewString(u.Email))
	o.Set("age", w.NewNumberInt(u.Age))
	o.Set("is_active", w.flag(u.IsActive))
	o.Set("profile", w.profile(&u.Profile))
	o.Set("settings", w.settings(&u.Settings))
	o.Set("tags", w.texts(u.Tags))
	o.Set("metadata", metadata)
	o.Set("created_at", w.NewStringBytes(u.CreatedAt.AppendFormat(instant[:0], time.RFC3339Nano)))
	return o
}

func (w *writer) profile(p *users.Profile) *fastjson.Value {
	o, links, prefs, notifications, privacy := w.NewObject(), w.NewArray(), w.NewObject(), w.NewObject(), w.NewObject()
	for i, l := range p.SocialLinks {
		link := w.NewObject()
		link.Set("platform", w.NewString(l.Platform))
		link.Set("url", w.NewString(l.URL))
		links.SetArrayItem(i, link)
	}
	for channel, on := range p.Preferences.Notifications {
		notifications.Set(channel, w.flag(on))
	}
	privacy.Set("profile_public", w.flag(p.Preferences.Privacy.ProfilePublic))
	privacy.Set("email_visible", w.flag(p.Preferences.Privacy.EmailVisible))
	privacy.Set("show_activity", w.flag(p.Preferences.Privacy.ShowActivity))
	prefs.Set("theme", w.NewString(p.Preferences.Theme))
	prefs.Set("language", w.NewString(p.Preferences.Language))
	prefs.Set("notifications", notifications)
	prefs.Set("privacy", privacy)
	o.Set("first_name", w.NewString(p.FirstName))
	o.Set("last_name", w.NewString(p.LastName))
	o.Set("bio", w.NewString(p.Bio))
	o.Set("avatar", w.NewString(p.Avatar))
	o.Set("social_links", links)
	o.Set("preferences", prefs)
	return o
}

func (w *writer) settings(s *users.Settings) *fastjson.Value {
	o, limits := w.NewObject(), w.NewObject()
	for name, limit := range s.Limits {
		limits.Set(name, w.NewNumberInt(limit))
	}
	o.Set("language", w.NewString(s.Language))
	o.Set("timezone", w.NewString(s.TimeZone))
	o.Set("features", w.texts(s.Features))
	o.Set("limits", limits)
	return o
}

func (w *writer) texts(all []string) *fastjson.Value {
	list := w.NewArray()
	for i, text := range all {
		list.SetArrayItem(i, w.NewString(text))
	}
	return list
}

func (w *writer) flag(on bool) *fastjson.Value {
	if on {
		return w.NewTrue()
	}
	return w.NewFalse()
}

// Unmarshal decodes a user.
func Unmarshal(data []byte, u *users.User) error {
	p := parsers.Get()
	defer parsers.Put(p)
	v, err := p.ParseBytes(data)
	if err != nil {
		return err
	}
	return read(v, u)
}

// UnmarshalBatch decodes many.
func UnmarshalBatch(data []byte, all *[]users.User) error {
	p := parsers.Get()
	defer parsers.Put(p)
	v, err := p.ParseBytes(data)
	list := v.GetArray()
	*all = make([]users.User, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		err = read(list[i], &(*all)[i])
	}
	return err
}

func read(v *fastjson.Value, u *users.User) error {
	p, s := v.Get("profile"), v.Get("settings")
	prefs, links := p.Get("preferences"), p.GetArray("social_links")
	privacy := prefs.Get("privacy")
	*u = users.User{
		ID: v.GetInt64("id"), Name: text(v, "name"), Email: text(v, "email"), Age: v.GetInt("age"), IsActive: v.GetBool("is_active"),
		Tags: texts(v.GetArray("tags")), Metadata: table(v.GetObject("metadata"), scalar),
		Settings: users.Settings{
			Language: text(s, "language"), TimeZone: text(s, "timezone"), Features: texts(s.GetArray("features")),
			Limits: table(s.GetObject("limits"), func(x *fastjson.Value) int { return x.GetInt() }),
		},
		Profile: users.Profile{
			FirstName: text(p, "first_name"), LastName: text(p, "last_name"), Bio: text(p, "bio"), Avatar: text(p, "avatar"),
			SocialLinks: make([]users.Link, len(links)),
			Preferences: users.Preferences{
				Theme: text(prefs, "theme"), Language: text(prefs, "language"),
				Notifications: table(prefs.GetObject("notifications"), func(x *fastjson.Value) bool { return x.GetBool() }),
				Privacy: users.PrivacySettings{
					ProfilePublic: privacy.GetBool("profile_public"), EmailVisible: privacy.GetBool("email_visible"), ShowActivity: privacy.GetBool("show_activity"),
				},
			},
		},
	}
	for i, link := range links {
		u.Profile.SocialLinks[i] = users.Link{Platform: text(link, "platform"), URL: text(link, "url")}
	}
	return u.CreatedAt.UnmarshalText(v.GetStringBytes("created_at"))
}

func text(v *fastjson.Value, key string) string { return string(v.GetStringBytes(key)) }

func texts(list []*fastjson.Value) []string {
	all := make([]string, len(list))
	for i, x := range list {
		all[i] = string(x.GetStringBytes())
	}
	return all
}

func table[V any](o *fastjson.Object, get func(*fastjson.Value) V) map[string]V {
	m := map[string]V{}
	o.Visit(func(key []byte, x *fastjson.Value) { m[string(key)] = get(x) })
	return m
}

func scalar(x *fastjson.Value) any {
	switch x.Type() {
	case fastjson.TypeString:
		return string(x.GetStringBytes())
	case fastjson.TypeNumber:
		return x.GetFloat64()
	}
	return x.GetBool()
}
