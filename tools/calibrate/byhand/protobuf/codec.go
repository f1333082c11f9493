//go:build ignore

// Package protobuf converts users to and from their generated messages. It builds only
// inside a worker, which is where those messages exist.
package protobuf

import (
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"serbench/workloads/users"
	"serbenchworker/worker/protobuf/pb"
)

// Marshal encodes a user.
func Marshal(u *users.User) ([]byte, error) {
	m, err := toMessage(u)
	if err != nil {
		return nil, err
	}
	return proto.Marshal(m)
}

// Unmarshal decodes a user.
func Unmarshal(data []byte, u *users.User) error {
	var m pb.User
	if err := proto.Unmarshal(data, &m); err != nil {
		return err
	}
	fromMessage(&m, u)
	return nil
}

// MarshalBatch encodes many.
func MarshalBatch(all *[]users.User) (data []byte, err error) {
	list := pb.UserList{Value: make([]*pb.User, len(*all))}
	for i := range *all {
		if list.Value[i], err = toMessage(&(*all)[i]); err != nil {
			return nil, err
		}
	}
	return proto.Marshal(&list)
}

// UnmarshalBatch decodes many.
func UnmarshalBatch(data []byte, all *[]users.User) error {
	var list pb.UserList
	if err := proto.Unmarshal(data, &list); err != nil {
		return err
	}
	*all = make([]users.User, len(list.Value))
	for i, m := range list.Value {
		fromMessage(m, &(*all)[i])
	}
	return nil
}

func toMessage(u *users.User) (*pb.User, error) {
	p, prefs, s := &u.Profile, &u.Profile.Preferences, &u.Settings
	m := &pb.User{
		Id: u.ID, Name: u.Name, Email: u.Email, Age: int64(u.Age), IsActive: u.IsActive, Tags: u.Tags,
		CreatedAt: timestamppb.New(u.CreatedAt),
		Settings:  &pb.Settings{Language: s.Language, TimeZone: s.TimeZone, Features: s.Features, Limits: make(map[string]int64, len(s.Limits))},
		Profile: &pb.Profile{
			FirstName: p.FirstName, LastName: p.LastName, Bio: p.Bio, Avatar: p.Avatar,
			SocialLinks: make([]*pb.Link, len(p.SocialLinks)),
			Preferences: &pb.Preferences{
				Theme: prefs.Theme, Language: prefs.Language, Notifications: prefs.Notifications,
				Privacy: &pb.PrivacySettings{ProfilePublic: prefs.Privacy.ProfilePublic, EmailVisible: prefs.Privacy.EmailVisible, ShowActivity: prefs.Privacy.ShowActivity},
			},
		},
	}
	for i, link := range p.SocialLinks {
		m.Profile.SocialLinks[i] = &pb.Link{Platform: link.Platform, Url: link.URL}
	}
	for name, limit := range s.Limits {
		m.Settings.Limits[name] = int64(limit)
	}
	if len(u.Metadata) > 0 {
		m.Metadata = make(map[string]*pb.Value, len(u.Metadata))
	}
	for key, value := range u.Metadata {
		switch x := value.(type) {
		case string:
			m.Metadata[key] = &pb.Value{Kind: &pb.Value_StringValue{StringValue: x}}
		case int:
			m.Metadata[key] = &pb.Value{Kind: &pb.Value_IntValue{IntValue: int64(x)}}
		case bool:
			m.Metadata[key] = &pb.Value{Kind: &pb.Value_BoolValue{BoolValue: x}}
		case float64:
			m.Metadata[key] = &pb.Value{Kind: &pb.Value_FloatValue{FloatValue: x}}
		default:
			return nil, fmt.Errorf("metadata holds a %T", value)
		}
	}
	return m, nil
}

func fromMessage(m *pb.User, u *users.User) {
	p, s := m.GetProfile(), m.GetSettings()
	prefs := p.GetPreferences()
	privacy := prefs.GetPrivacy()
	*u = users.User{
		ID: m.Id, Name: m.Name, Email: m.Email, Age: int(m.Age), IsActive: m.IsActive, Tags: m.Tags, CreatedAt: m.CreatedAt.AsTime(),
		Settings: users.Settings{Language: s.GetLanguage(), TimeZone: s.GetTimeZone(), Features: s.GetFeatures(), Limits: make(map[string]int, len(s.GetLimits()))},
		Profile: users.Profile{
			FirstName: p.GetFirstName(), LastName: p.GetLastName(), Bio: p.GetBio(), Avatar: p.GetAvatar(),
			SocialLinks: make([]users.Link, len(p.GetSocialLinks())),
			Preferences: users.Preferences{
				Theme: prefs.GetTheme(), Language: prefs.GetLanguage(), Notifications: prefs.GetNotifications(),
				Privacy: users.PrivacySettings{ProfilePublic: privacy.GetProfilePublic(), EmailVisible: privacy.GetEmailVisible(), ShowActivity: privacy.GetShowActivity()},
			},
		},
	}
	for i, link := range p.GetSocialLinks() {
		u.Profile.SocialLinks[i] = users.Link{Platform: link.Platform, URL: link.Url}
	}
	for name, limit := range s.GetLimits() {
		u.Settings.Limits[name] = int(limit)
	}
	if len(m.Metadata) > 0 {
		u.Metadata = make(map[string]any, len(m.Metadata))
	}
	for key, value := range m.Metadata {
		switch kind := value.Kind.(type) {
		case *pb.Value_StringValue:
			u.Metadata[key] = kind.StringValue
		case *pb.Value_IntValue:
			u.Metadata[key] = int(kind.IntValue)
		case *pb.Value_BoolValue:
			u.Metadata[key] = kind.BoolValue
		case *pb.Value_FloatValue:
			u.Metadata[key] = kind.FloatValue
		}
	}
}
