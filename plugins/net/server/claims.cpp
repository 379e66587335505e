#include "claims.hpp"

#include <algorithm>
#include <cstdio>
#include <holm/holm.hpp>
#include <vector>

#include "holm/suggestion.hpp"

namespace {

void release(const Release& request, holm::Context& ctx, holm::Resource<NetGuests> known,
             holm::Commands& commands) {
  std::vector<Guest> guests = known->guests.to_vector();
  const auto guest = std::ranges::find(guests, request.name, &Guest::name);
  if (guest == guests.end()) {
    std::vector<std::string> names;
    names.reserve(guests.size());
    for (const Guest& each : guests) names.push_back(each.name.str());
    const std::string hint = holm::suggestion(request.name, names);
    ctx.refuse("no character is called \"" + request.name.str() + '"' +
               (hint.empty() ? "; `holm query net.NetGuests` lists them" : hint));
  }
  // Whoever plays it now would claim it again at once.
  if (guest->visit != 0) guest->refusal = "the host has released " + request.name.str();
  known->guests = guests;
  if (ctx.alive(guest->character)) commands.remove<NetClaim>(guest->character);
  std::printf("%s goes to the next client that joins by that name\n", request.name.str().c_str());
}

}  // namespace

void declare_claims(holm::Plugin& plugin, const std::function<void(Owners)>& adopt) {
  plugin.manual<holm::Call<"release", Release>>(release);
  plugin.system("claim", {.tick = holm::Frame(), .stage = "net", .before = {"flush"}},
                [adopt](holm::Context& ctx, holm::Resource<const NetGuests> known,
                        holm::Resource<const NetCredentials> credentials,
                        holm::Query<const NetClaim> claims, holm::Commands& commands) {
                  Owners owners;
                  for (const Guest& guest : known->guests) {
                    if (const NetClaim* claim = claims.get(guest.character)) {
                      owners[guest.name.str()] = claim->owner.str();
                      continue;
                    }
                    const holm::String owner = owner_of_visit(*credentials, guest.visit);
                    if (owner.empty() || !guest.refusal.empty() || !ctx.alive(guest.character))
                      continue;
                    commands.add(guest.character, NetClaim{owner});
                    owners[guest.name.str()] = owner.str();
                  }
                  adopt(std::move(owners));
                });
}

holm::String owner_of_visit(const NetCredentials& credentials, std::uint64_t visit) {
  const auto found = std::ranges::find(credentials.visits, visit, &Credential::visit);
  return found != credentials.visits.end() ? found->owner : holm::String();
}

std::string refusal_of_claimed(std::string_view name) {
  return std::string(name) +
         " belongs to another player; choose another --name, or ask the host to release it";
}
