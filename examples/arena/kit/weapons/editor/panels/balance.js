// Compares the weapons by the damage that their first level can deal in a second.
export default async function (element, holm) {
  const rate = ({ damage, cooldown, count = 1 }) => (damage * count) / cooldown || 0;
  const draw = async () => {
    const weapons = await holm.records("weapons");
    const table = document.createElement("table");
    for (const weapon of weapons) {
      const button = document.createElement("button");
      button.textContent = weapon.name;
      button.onclick = () => holm.open("weapons", weapon.id);
      const meter = document.createElement("meter");
      meter.value = rate(weapon) / (Math.max(...weapons.map(rate)) || 1);
      const row = table.insertRow();
      for (const cell of [button, meter, `${rate(weapon).toFixed(1)} a second`])
        row.insertCell().append(cell);
    }
    element.replaceChildren(table);
  };
  holm.onChange(draw);
  await draw();
}
