import { AllCommunityModule, createGrid } from 'ag-grid-community';

const app = document.getElementById('app');
app.style = 'width: 700px; height: 300px';
const rowData = Array.from({ length: 2000 }, (_, index) => ({
  code: `P${index}`,
  town: `Town ${index}`,
  weight: index % 9,
}));
const columnDefs = [{ field: 'code', pinned: 'left' }, { field: 'town' }, { field: 'weight' }];
createGrid(app, { rowData, columnDefs, animateRows: false }, { modules: [AllCommunityModule] });
