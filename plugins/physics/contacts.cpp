#include "contacts.hpp"

#include <algorithm>

#include "queries.hpp"

namespace {

class ContactCollector {
 public:
  ContactCollector(PhysicsWorld& world, std::span<const Contact> before)
      : world_(world), before_(before) {}

  std::map<Contact, Touched> take() && {
    btDispatcher& dispatcher = *world_.bullet().getDispatcher();
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i)
      add(*dispatcher.getManifoldByIndexInternal(i));
    for (const auto& [entity, object] : world_.objects) {
      if (object.collider.trigger) add_trigger(object);
      if (object.kind == PhysicsObject::Kind::kCharacter) add_character(object);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] static Contact pair_of(const PhysicsObject& a, const PhysicsObject& b) {
    if (a.collider.trigger) return {a.entity, b.entity, true};
    return {std::min(a.entity, b.entity), std::max(a.entity, b.entity)};
  }

  void add(const PhysicsObject& object, const QueryHit& hit) {
    const Contact pair = pair_of(object, *hit.object);
    found_.try_emplace(pair,
                       Touched{pair.a, pair.b, pair.trigger, from_bullet(hit.point),
                               from_bullet(pair.a == object.entity ? hit.normal : -hit.normal)});
  }

  // Objects that touch stay so for as long as Bullet keeps a point, so jitter makes no events.
  void add(const btPersistentManifold& manifold) {
    const PhysicsObject& a = PhysicsObject::of(manifold.getBody0());
    const PhysicsObject& b = PhysicsObject::of(manifold.getBody1());
    const bool was_touching = std::ranges::binary_search(before_, pair_of(a, b));
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      if (!was_touching && point.getDistance() > 0 && point.getAppliedImpulse() <= 0) continue;
      return add(a, {&b, point.getPositionWorldOnB(), point.m_normalWorldOnB, 0});
    }
  }

  void add_trigger(const PhysicsObject& trigger) {
    const ObjectFilter moves = [&](const PhysicsObject& other) {
      return other.kind != PhysicsObject::Kind::kFixed && !other.collider.trigger &&
             trigger.collides_with(other);
    };
    for (const QueryHit& hit : overlaps(world_, *trigger.shape, trigger.centre(), moves))
      add(trigger, hit);
  }

  void add_character(const PhysicsObject& character) {
    const auto& capsule = static_cast<const btCapsuleShape&>(*character.shape);
    btCapsuleShape reach(capsule.getRadius() + 2 * kSkin, 2 * capsule.getHalfHeight());
    const ObjectFilter solid = [&](const PhysicsObject& other) {
      return !other.collider.trigger && character.collides_with(other);
    };
    for (const QueryHit& hit : overlaps(world_, reach, character.centre(), solid))
      add(character, hit);
  }

  PhysicsWorld& world_;
  std::span<const Contact> before_;
  std::map<Contact, Touched> found_;
};

}  // namespace

void report_contacts(PhysicsWorld& world, Contacts& contacts, holm::Writer<Touched> touched,
                     holm::Writer<Parted> parted) {
  const std::span before = contacts.all.view();
  const std::map<Contact, Touched> found = ContactCollector(world, before).take();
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
