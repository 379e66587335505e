#include "contacts.hpp"

#include <algorithm>

#include "queries.hpp"

namespace {

class Survey {
 public:
  Survey(Space& space, std::span<const Contact> before) : space_(space), before_(before) {}

  std::map<Contact, Touched> take() && {
    btDispatcher& dispatcher = *space_.world().getDispatcher();
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i)
      add(*dispatcher.getManifoldByIndexInternal(i));
    for (const auto& [entity, thing] : space_.things) {
      if (thing.collider.trigger) add_trigger(thing);
      if (thing.kind == Thing::Kind::kCharacter) add_character(thing);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] static Contact pair_of(const Thing& a, const Thing& b) {
    if (a.collider.trigger) return {a.entity, b.entity, true};
    return {std::min(a.entity, b.entity), std::max(a.entity, b.entity)};
  }

  void add(const Thing& thing, const Touch& touch) {
    const Contact pair = pair_of(thing, *touch.thing);
    found_.try_emplace(pair,
                       Touched{pair.a, pair.b, pair.trigger, from_bullet(touch.point),
                               from_bullet(pair.a == thing.entity ? touch.normal : -touch.normal)});
  }

  // Things that touch stay so for as long as Bullet keeps a point, so trembling makes no events.
  void add(const btPersistentManifold& manifold) {
    const Thing& a = Thing::of(manifold.getBody0());
    const Thing& b = Thing::of(manifold.getBody1());
    const bool was_touching = std::ranges::binary_search(before_, pair_of(a, b));
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      if (!was_touching && point.getDistance() > 0 && point.getAppliedImpulse() <= 0) continue;
      return add(a, {&b, point.getPositionWorldOnB(), point.m_normalWorldOnB, 0});
    }
  }

  void add_trigger(const Thing& trigger) {
    const Wanted moves = [&](const Thing& other) {
      return other.kind != Thing::Kind::kFixed && !other.collider.trigger && trigger.meets(other);
    };
    for (const Touch& touch : overlaps(space_, *trigger.shape, trigger.centre(), moves))
      add(trigger, touch);
  }

  void add_character(const Thing& character) {
    const auto& capsule = static_cast<const btCapsuleShape&>(*character.shape);
    btCapsuleShape reach(capsule.getRadius() + 2 * kSkin, 2 * capsule.getHalfHeight());
    const Wanted solid = [&](const Thing& other) {
      return !other.collider.trigger && character.meets(other);
    };
    for (const Touch& touch : overlaps(space_, reach, character.centre(), solid))
      add(character, touch);
  }

  Space& space_;
  std::span<const Contact> before_;
  std::map<Contact, Touched> found_;
};

}  // namespace

void report_contacts(Space& space, Contacts& contacts, holm::Writer<Touched> touched,
                     holm::Writer<Parted> parted) {
  const std::span before = contacts.all.view();
  const std::map<Contact, Touched> found = Survey(space, before).take();
  for (const Contact& old : before) {
    if (!found.contains(old)) parted.send({old.a, old.b, old.trigger});
  }
  std::vector<Contact> now;
  now.reserve(found.size());
  for (const auto& [pair, touch] : found) {
    if (!std::ranges::binary_search(before, pair)) touched.send(touch);
    now.push_back(pair);
  }
  if (!std::ranges::equal(now, before)) contacts.all = now;
}
