import { divIcon, map, marker } from 'leaflet';
import 'leaflet/dist/leaflet.css';

document.getElementById('app').style = 'width: 600px; height: 400px';
const view = map('app').setView([0, 0], 10);
const pin = marker([0, 0], { draggable: true, icon: divIcon({ className: 'pin', iconSize: [20, 20] }) }).addTo(view);
let clicked;
view.on('click', ({ containerPoint: { x, y } }) => {
  clicked = [x, y];
});
const onScreen = (place) => Object.values(view.latLngToContainerPoint(place).round());
window.state = () => ({ zoom: view.getZoom(), origin: onScreen([0, 0]), pin: onScreen(pin.getLatLng()), clicked });
